// The cheapest path through a grid of levels: each step pays for its distance from the level, and
// each change of level pays a penalty.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "analysis/measure/steps.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

// In logarithms, around the median. They span a factor of 25 either way.
constexpr std::size_t level_count = 64;
constexpr double level_spacing = 0.1;
// Longer series are thinned to this, which bounds the memory.
constexpr std::size_t most_points = 1 << 16;

std::vector<std::size_t> changes_of_level(const std::vector<double>& logs) {
  struct Choice {
    std::uint64_t stayed = 0;  ///< A bit for each level whose best path did not change here.
    std::size_t best_before = 0;
  };
  std::vector<Choice> choices(logs.size());
  std::array<double, level_count> costs{};
  const auto best = [&costs] { return std::ranges::min_element(costs) - costs.begin(); };
  for (std::size_t point = 0; point < logs.size(); ++point) {
    choices[point].best_before = best();
    const double after_change = costs[choices[point].best_before] + thresholds.stretch_penalty;
    for (std::size_t level = 0; level < level_count; ++level) {
      choices[point].stayed |= std::uint64_t{costs[level] <= after_change} << level;
      const double height = (static_cast<double>(level) - level_count / 2.0) * level_spacing;
      // Capped, so that it takes three steps to pay for a change and its end.
      costs[level] = std::min(costs[level], after_change) +
                     std::min(std::abs(logs[point] - height), 0.8 * thresholds.stretch_penalty);
    }
  }
  std::vector<std::size_t> changes;
  for (std::size_t point = logs.size(), level = best(); point-- > 0;) {
    if ((choices[point].stayed >> level & 1U) == 0) {
      changes.push_back(point);
      level = choices[point].best_before;
    }
  }
  std::ranges::reverse(changes);
  return changes;
}

}  // namespace

std::vector<StepRange> find_stretches(std::span<const double> times) {
  const std::size_t stride = times.size() / most_points + 1;
  std::vector<double> logs;
  logs.reserve(times.size() / stride + 1);
  for (std::size_t step = 0; step < times.size(); step += stride) {
    logs.push_back(std::log1p(times[step]));
  }
  const double centre = median(logs);
  for (double& value : logs) {
    value -= centre;
  }
  std::vector<std::size_t> ends = changes_of_level(logs);
  ends.push_back(logs.size());

  std::vector<StepRange> stretches;
  double last_level = 0;
  auto begin = logs.begin();
  for (const std::size_t end : ends) {
    const auto past = logs.begin() + static_cast<std::ptrdiff_t>(end);
    const double level = median<double>({std::exchange(begin, past), past});
    // A host that drifts moves the level too, but by little at a time.
    if (stretches.empty() || std::abs(level - last_level) > std::log1p(thresholds.stretch_change)) {
      stretches.push_back({stretches.empty() ? 0 : stretches.back().to});
    }
    stretches.back().to = std::min(end * stride, times.size());
    last_level = level;
  }
  return stretches;
}

}  // namespace cuperturb
