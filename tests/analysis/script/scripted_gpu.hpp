// Decides when a scripted program's work runs.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "analysis/model/timeline.hpp"
#include "tests/analysis/script/conditions.hpp"

namespace cuperturb::testing {

/// Any number names a stream. It is a blocking one unless it was created otherwise.
using Stream = std::uint32_t;
inline constexpr Stream default_stream = 0;

/// A GPU with room for any number of small kernels, and one copy engine for each direction.
class ScriptedGpu {
 public:
  explicit ScriptedGpu(Conditions conditions) : conditions_(std::move(conditions)) {}

  /// Takes work at the earliest times that the host allows, and moves it to those at which it runs.
  void schedule(Operation& work, bool fills_gpu, Nanoseconds head_start = 0);
  /// Returns when an event recorded now on `stream` happens.
  Nanoseconds record_event(Stream stream);
  void hold_until(Stream stream, Nanoseconds time);
  void make_non_blocking(Stream stream) { non_blocking_.insert(stream); }

  [[nodiscard]] Nanoseconds done_with(Stream stream) const;
  [[nodiscard]] Nanoseconds done_with_all() const { return all_done_; }
  /// When the launch queue has room for one more.
  [[nodiscard]] Nanoseconds next_free_slot() const;

 private:
  Conditions conditions_;
  std::map<Stream, Nanoseconds> stream_done_;
  std::set<Stream> non_blocking_;
  std::map<CopyDirection, Nanoseconds> engine_done_;
  std::map<unsigned, Nanoseconds> queue_moved_;
  std::vector<Nanoseconds> ends_;
  Nanoseconds kernels_done_ = 0;
  Nanoseconds all_done_ = 0;
  Nanoseconds last_event_ = 0;
};

}  // namespace cuperturb::testing
