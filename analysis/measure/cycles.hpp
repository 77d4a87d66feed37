// The parts of find_loops() that look at one thread's sequence and at no times.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/measure/loops.hpp"

namespace cuperturb {

namespace loop_limits {

/// Fewer steps say nothing about their own spread.
inline constexpr double fewest_steps = 8;
/// Turns of one loop differ in length by this share: shapes change the choice of kernels.
inline constexpr double length_tolerance = 0.25;
/// What is usual fails in at most this share. Two kernels at random change their distance in 44%.
inline constexpr double exceptions = 0.25;
/// A loop with less of the longest one's time does not matter, nor does less of a turn.
inline constexpr double minor = 0.1;
/// Work in fewer of the steps than this is not the loop's own: a prefill's, say.
inline constexpr double rare = 0.2;
/// A step with this share of rare work is something else. A small model's prefill had 9%.
inline constexpr double foreign = 0.05;
/// A cycle that fills less of a larger one's turn is a detail of it.
inline constexpr double filling = 0.25;
/// Gradients are accumulated over up to eight batches; logging comes every ten steps or more.
inline constexpr double most_batches = 8;
/// Models have fewer layers than this, and a layer has fewer submits.
inline constexpr double most_layers = 100;
inline constexpr double largest_layer = 120;
/// Reading a result takes a reduction and a copy.
inline constexpr double small_extra = 2;
/// A backward pass makes this many submits in a row; threads that run side by side make fewer.
inline constexpr double handed_over = 8;
/// A real step has this many times the kinds of work of a loop that tunes or uploads for it.
inline constexpr double richer = 4;
/// Warm-up has ended after so many settled steps. A loss scaler skips the first optimizer steps.
inline constexpr double settled_in_a_row = 4;
/// A step is unsettled at this multiple of the next few, beyond the noise of a busy host...
inline constexpr double slower_than_next = 2;
/// ...or at this multiple of the loop's median, beyond a profiler's threefold stretch.
inline constexpr double slower_than_all = 5;
/// Bounds the work on input with countless cycles. Real jobs have up to about twenty.
inline constexpr std::size_t most_cycles = 64;

}  // namespace loop_limits

/// The submits of one thread. Its work is numbered from zero to `kinds`.
struct Strand {
  std::vector<std::uint32_t> work;
  std::vector<std::uint8_t> follows_wait;
  std::uint32_t kinds = 0;
};

/// From a landmark to its next appearance, as indices into a strand.
struct Turn {
  std::uint32_t first, past;

  [[nodiscard]] std::uint32_t length() const { return past - first; }
};

/// The turns of one landmark that are about equally long.
struct Cycle {
  std::vector<Turn> turns;
  Turn typical{};           ///< One of median length.
  std::size_t covered = 0;  ///< The submits in all turns.
  bool is_of_waits = false;
};

/// The cycles whose turns are steps. They hardly overlap.
std::vector<Cycle> find_step_cycles(const Strand& strand);

/// Where in the typical turn the thread has waited, if it does so in nearly every turn. Of several
/// such places, the one with the most submits before the next.
std::optional<std::uint32_t> opening_wait(const Strand& strand, const Cycle& cycle);

/// Moves the cuts from the landmark to where a step begins, and leaves out what is no step.
std::vector<Step> cut_into_steps(const Strand& strand, const Cycle& cycle);

/// For how many submits, up to `most`, the work from two places on is equal.
[[nodiscard]] inline std::uint32_t equal_from(const Strand& strand, std::size_t a, std::size_t b,
                                              std::uint32_t most) {
  std::uint32_t count = 0;
  while (count < most && std::max(a, b) + count < strand.work.size() &&
         strand.work[a + count] == strand.work[b + count]) {
    ++count;
  }
  return count;
}

/// The same, backwards.
[[nodiscard]] inline std::uint32_t equal_before(const Strand& strand, std::size_t a, std::size_t b,
                                                std::uint32_t most) {
  std::uint32_t count = 0;
  while (count < most && count < std::min(a, b) &&
         strand.work[a - count - 1] == strand.work[b - count - 1]) {
    ++count;
  }
  return count;
}

[[nodiscard]] inline bool is_usual(std::size_t count, std::size_t of) {
  return static_cast<double>(count) >= (1 - loop_limits::exceptions) * static_cast<double>(of);
}

[[nodiscard]] inline std::uint32_t leeway_of(std::uint32_t length) {
  return static_cast<std::uint32_t>(loop_limits::length_tolerance * length);
}

template <typename Value>
[[nodiscard]] Value upper_median(std::vector<Value> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace cuperturb
