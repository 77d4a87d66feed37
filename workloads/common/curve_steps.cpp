#include "workloads/common/curve_steps.hpp"

#include <algorithm>

namespace cuperturb::workloads {

std::vector<std::size_t> find_steps(std::span<const double> times) {
  constexpr double least_rise = 1.03;
  std::vector<std::size_t> steps;
  for (std::size_t index = 1; index < times.size(); ++index) {
    const double before = std::max(times[index - 1], times[index < 2 ? 0 : index - 2]);
    const double after = std::min(times[index], times[std::min(index + 1, times.size() - 1)]);
    if (after > least_rise * before) {
      steps.push_back(index);
    }
  }
  return steps;
}

}  // namespace cuperturb::workloads
