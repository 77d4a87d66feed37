// Lines up two sequences that repeat themselves, as the submits of two runs do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cuperturb {

struct CommonRun {
  std::size_t own = 0;    ///< Where it begins in one sequence,
  std::size_t other = 0;  ///< and in the other.
  std::size_t length = 0;

  [[nodiscard]] std::ptrdiff_t shift() const { return static_cast<std::ptrdiff_t>(other - own); }
};

/// Picks one of several runs that are equally long.
using RunChooser = std::function<CommonRun(std::span<const CommonRun>)>;

CommonRun nearest_to(std::span<const CommonRun> runs, std::ptrdiff_t shift);

/// Two keys that differ only in this bit can begin a run.
inline constexpr std::uint64_t boundary_bit = 1;

/// In the order of both. It takes the longest run through the middle of `own`, and then the same
/// on either side. The time is linear, so sequences that have little in common are given up on.
std::vector<CommonRun> common_runs(std::span<const std::uint64_t> own,
                                   std::span<const std::uint64_t> other, const RunChooser& choose);

}  // namespace cuperturb
