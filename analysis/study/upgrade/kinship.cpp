#include "analysis/study/upgrade/kinship.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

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
  std::optional<Shift> furthest;
  const auto reach = [](const Shift& shift) { return std::abs(shift.size) + shift.margin; };
  for (const WorkloadResult& later : after.workloads) {
    const WorkloadResult* const earlier = item_named(latest.workloads, later.name);
    if (earlier != nullptr && earlier->host_probes.size() > 1 && later.host_probes.size() > 1) {
      const Shift shift = shift_between(std::span(&earlier->host_probes, 1), later.host_probes);
      if (reach(shift) <= thresholds.steady_host) {
        kinships.steady_workloads[later.name] = reach(shift);
      }
      furthest = furthest && reach(*furthest) > reach(shift) ? furthest : shift;
    }
  }
  if (!furthest) {
    return {};
  }
  const Ratio change{std::exp(furthest->size), std::exp(furthest->size - furthest->margin),
                     std::exp(furthest->size + furthest->margin)};
  if (!is_one_machine(latest.setting, after.setting)) {
    pairing.warnings.emplace_back(Reason::other_machine, change);
    return {};
  }
  if (reach(*furthest) > thresholds.same_speed) {
    pairing.warnings.emplace_back(Reason::host_speed_changed, change);
  }
  // What a call costs may depend on the workloads that came before it in its process. With other
  // ones, probes that differed by 4.6% have gone with launches that differed by 28%.
  if (!std::ranges::equal(latest.workloads, after.workloads, {}, &WorkloadResult::name,
                          &WorkloadResult::name)) {
    return {};
  }
  return kinships;
}

}  // namespace cuperturb
