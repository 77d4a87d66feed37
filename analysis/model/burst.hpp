// A burst is the work that a process submits until it has waited for all of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/model/calls.hpp"
#include "analysis/model/trace.hpp"

namespace cuperturb {

/// Stands for some content, and is the same in every run that has that content.
using Signature = std::uint64_t;

struct Submit {
  const HostCall* call = nullptr;
  Operations operations{};
  Signature work = 0;  ///< Of the kernel and its shape, or the kind and size of the transfer.
  /// From the end of the thread's previous call in the burst to the end of this one.
  Nanoseconds cost = 0;
  /// The first launch of a kernel or graph also loads it.
  bool first_use = false;
  /// So soon after a wait that the driver's queue cannot be full and hold the call back.
  bool unhindered = true;

  [[nodiscard]] bool is_launch() const { return cuperturb::is_launch(*call); }
};

/// What bursts must share to be repeats of each other.
struct BurstKey {
  Signature content = 0;
  bool first_use = false;  ///< It loads a kernel, so it is unlike its later repeats.

  bool operator<(const BurstKey& other) const {
    return std::pair(content, first_use) < std::pair(other.content, other.first_use);
  }
};

struct Burst {
  Nanoseconds begin = 0;
  Nanoseconds submitted = 0;  ///< When the host had nothing left to do but wait.
  Nanoseconds end = 0;
  /// When the work from before it had ended, if that is known and the host had not waited for it.
  Nanoseconds backlog_end = 0;
  Signature content = 0;
  bool waited_for = false;      ///< False if the trace ends first.
  bool records_events = false;  ///< Between its submits: a later event holds nothing back.
  bool has_a_thread_for_each_stream = false;  ///< And more than one.
  std::vector<Submit> submits;
  /// GPU work within its span that could not be tied to one of its submits.
  std::vector<const Operation*> unlinked;

  [[nodiscard]] BurstKey key() const {
    return {content, std::ranges::any_of(submits, &Submit::first_use)};
  }
};

}  // namespace cuperturb
