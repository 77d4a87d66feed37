#include "analysis/measure/summary.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/measure/occupancy.hpp"

namespace cuperturb {
namespace {

struct TimelineTotals {
  std::int64_t kernels = 0;
  std::int64_t copies = 0;
  std::int64_t devices = 0;
  std::int64_t streams = 0;
  Occupancy occupancy;
};

void add_machine(TimelineTotals& totals, std::span<const Timeline* const> timelines) {
  std::vector<const Operation*> operations;
  std::set<std::uint8_t> devices;
  for (const Timeline* timeline : timelines) {
    std::set<std::pair<std::uint8_t, std::uint32_t>> streams;
    for (const Operation& operation : timeline->operations) {
      if (is_kernel_or_copy(operation)) {
        operations.push_back(&operation);
        devices.insert(operation.device);
        streams.insert({operation.device, operation.stream});
        ++(operation.kind == OperationKind::kernel ? totals.kernels : totals.copies);
      }
    }
    totals.streams += std::ssize(streams);
  }
  totals.devices += std::ssize(devices);
  add_occupancy(totals.occupancy, operations);
}

}  // namespace

TimelineSummary summarize(std::span<const Timeline* const> timelines, bool devices_are_separate) {
  const auto all_can_tell = [timelines](bool Abilities::*ability) {
    return !timelines.empty() &&
           std::all_of(timelines.begin(), timelines.end(),
                       [ability](const Timeline* timeline) { return timeline->can_tell.*ability; });
  };
  TimelineSummary summary;
  if (!all_can_tell(&Abilities::operations)) {
    return summary;
  }

  TimelineTotals totals;
  const std::size_t on_a_machine = devices_are_separate ? 1 : timelines.size();
  for (std::size_t first = 0; first < timelines.size(); first += on_a_machine) {
    add_machine(totals, timelines.subspan(first, on_a_machine));
  }
  const Occupancy& occupancy = totals.occupancy;
  summary.kernels = totals.kernels;
  summary.copies = totals.copies;
  summary.devices = totals.devices;
  summary.kernel_time_ns = occupancy.kernel_time;
  summary.copy_time_ns = occupancy.copy_time;
  if (all_can_tell(&Abilities::streams)) {
    summary.streams = totals.streams;
  }
  if (all_can_tell(&Abilities::operation_times)) {
    summary.kernel_busy_ns = occupancy.kernel_busy;
    summary.peak_concurrent_kernels = occupancy.peak_kernels;
    summary.copy_compute_overlap_ns = occupancy.both_busy;
    summary.communication_ns = occupancy.communication_busy;
    summary.communication_compute_overlap_ns = occupancy.communication_hidden;
    if (const Nanoseconds shorter = std::min(occupancy.kernel_busy, occupancy.copy_busy)) {
      summary.overlap_share =
          static_cast<double>(occupancy.both_busy) / static_cast<double>(shorter);
    }
  }
  return summary;
}

}  // namespace cuperturb
