#include "analysis/study/upgrade/kinship.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

bool is_one_machine(const Setting& before, const Setting& after) {
  return std::ranges::all_of(std::array{"gpu.id", "cpu", "cpu.online"}, [&](const char* name) {
    return value_in(before, name) == value_in(after, name);
  });
}

}  // namespace

Kinships kinships_of(Pairing& pairing, std::span<const SmallResult> before,
                     const SmallResult& after) {
  if (!after.driver.empty()) {
    return {Kinship::rounds};
  }
  const SmallResult& latest = before.back();
  if (before.size() > 1 || !latest.setting.contains("gpu.id") ||
      !after.setting.contains("gpu.id")) {
    return {};
  }
  Kinships kinships;
  std::vector<double> shifts;
  std::vector<double> unsteady;
  for (const WorkloadResult& later : after.workloads) {
    const WorkloadResult* const earlier = item_named(latest.workloads, later.name);
    if (earlier != nullptr && !earlier->host_probes.empty() && !later.host_probes.empty()) {
      shifts.push_back(shift_between(std::span(&earlier->host_probes, 1), later.host_probes).size);
      if (std::abs(shifts.back()) <= thresholds.same_speed) {
        kinships.steady_workloads.insert(later.name);
      } else {
        unsteady.push_back(shifts.back());
      }
    }
  }
  if (!shifts.empty() && !is_one_machine(latest.setting, after.setting)) {
    pairing.warnings.emplace_back(Reason::other_machine, Ratio{std::exp(median(shifts))});
    return {};
  }
  if (!unsteady.empty()) {
    pairing.warnings.emplace_back(Reason::host_speed_changed, Ratio{std::exp(median(unsteady))},
                                  kinships.steady_workloads.size(), shifts.size());
  }
  return kinships;
}

}  // namespace cuperturb
