// Splits a process's calls into bursts: the work it submits until it has waited for all of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// The host's and the GPU's clocks agree to about this.
inline constexpr Nanoseconds clock_slack = 10 * microsecond;

/// Stands for some content, and is the same in every run that has that content.
using Signature = std::uint64_t;

struct Submit {
  const HostCall* call = nullptr;
  Signature work = 0;  ///< Of the kernel and its shape, or the kind and size of the transfer.
  /// From the end of the thread's previous call in the burst to the end of this one.
  Nanoseconds cost = 0;
  /// The first launch of a kernel or graph also loads it.
  bool first_use = false;
  /// So soon after a wait that the driver's queue cannot be full and hold the call back.
  bool unhindered = true;
  /// What it became on the GPU, once link_operations() has found out.
  std::vector<const Operation*> operations{};

  [[nodiscard]] bool is_launch() const {
    return call->kind == CallKind::kernel_launch || call->kind == CallKind::graph_launch;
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

  [[nodiscard]] bool has_first_use() const {
    return std::any_of(submits.begin(), submits.end(),
                       [](const Submit& submit) { return submit.first_use; });
  }
};

/// Whether the program itself made the call, and it had effect on the GPU now.
[[nodiscard]] bool is_programs_own(const HostCall& call);

/// The bursts point into `timeline`.
std::vector<Burst> find_bursts(const Timeline& timeline);

}  // namespace cuperturb
