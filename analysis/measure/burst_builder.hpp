// Puts calls together into a burst. Where one ends is for the caller to say.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>

#include "analysis/model/burst.hpp"

namespace cuperturb {

class BurstBuilder {
 public:
  /// Opens a burst if none is open. Sets the submit's `cost` and `unhindered`.
  void add_submit(Submit submit);
  /// For every call while a burst is open, a submit's too.
  void add_call(const HostCall& call);
  Burst close();

  [[nodiscard]] std::size_t submits() const { return burst_.submits.size(); }
  [[nodiscard]] bool is_open() const { return submits() > 0; }
  [[nodiscard]] bool has_submits_since_a_wait() const { return submits_since_wait_ > 0; }

 private:
  struct ThreadPart {
    Signature content = 0;
    /// Handles differ from run to run; the order in which they first appear does not.
    std::unordered_map<std::uint64_t, std::size_t> streams;
    Nanoseconds last_return = 0;
  };

  Burst burst_;
  bool event_recorded_ = false;
  std::uint64_t submits_since_wait_ = 0;
  std::map<std::uint32_t, ThreadPart> threads_;
};

}  // namespace cuperturb
