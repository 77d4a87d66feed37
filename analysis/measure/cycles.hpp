// The parts of find_loops() that look at one thread's sequence and at no times.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/measure/loops.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {

/// Bounds the work on input with countless cycles. Real jobs have up to about twenty.
inline constexpr std::size_t most_cycles = 64;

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
  return static_cast<double>(count) >= (1 - thresholds.loop_exceptions) * static_cast<double>(of);
}

[[nodiscard]] inline std::uint32_t leeway_of(std::uint32_t length) {
  return static_cast<std::uint32_t>(thresholds.step_size_tolerance * length);
}

}  // namespace cuperturb
