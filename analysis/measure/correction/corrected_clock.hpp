// Maps a profile's times onto those of the rebuilt timeline.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

struct MovedSpan {
  std::uint32_t row = 0;  ///< Its thread or its stream.
  Window from;
  Window to;
};

/// A rising function through some points, straight between them.
class TimeWarp {
 public:
  TimeWarp() = default;
  /// There must be one. Beyond them all, time passes at their mean rate, or unchanged.
  TimeWarp(std::span<const MovedSpan> spans, bool keeps_rate);

  [[nodiscard]] Nanoseconds at(Nanoseconds time) const { return at({time, time}).begin; }
  [[nodiscard]] Window at(Window time) const;
  /// From now on it takes the times that `guide` gives, and so bends as that does between its
  /// points.
  void follow(const TimeWarp& guide);

 private:
  std::vector<Nanoseconds> from_;
  std::vector<Nanoseconds> to_;
  double outer_rate_ = 1;
};

/// On one thread or stream no two moments change their order, so what was nested stays nested.
class CorrectedClock {
 public:
  /// From the calls whose new times are known; there must be one.
  explicit CorrectedClock(std::vector<MovedSpan> calls);
  /// `work` is moved exactly so, and `others` too, without moving anything around them.
  void set_streams(std::vector<MovedSpan> work, const std::vector<MovedSpan>& others);

  [[nodiscard]] bool has_thread(std::uint32_t thread) const { return threads_.contains(thread); }
  [[nodiscard]] Window on_host(Window time) const;
  /// These fall back on the host's clock.
  [[nodiscard]] Window on_thread(std::uint32_t thread, Window time) const;
  [[nodiscard]] Window on_stream(std::uint32_t stream, Window time) const;

 private:
  TimeWarp host_;
  std::map<std::uint32_t, TimeWarp> threads_;
  std::map<std::uint32_t, TimeWarp> streams_;
  std::vector<MovedSpan> exact_;  // sorted
};

}  // namespace cuperturb
