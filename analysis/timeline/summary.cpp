#include "analysis/timeline/summary.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/timeline/occupancy.hpp"

namespace cuperturb {

TimelineSummary summarize(std::span<const Timeline* const> timelines) {
  const auto all_can_tell = [timelines](bool Abilities::*ability) {
    return !timelines.empty() &&
           std::all_of(timelines.begin(), timelines.end(),
                       [ability](const Timeline* timeline) { return timeline->can_tell.*ability; });
  };
  TimelineSummary summary;
  if (!all_can_tell(&Abilities::operations)) {
    return summary;
  }

  std::vector<const Operation*> operations;
  std::set<std::uint8_t> devices;
  std::set<std::tuple<const Timeline*, std::uint8_t, std::uint32_t>> streams;
  std::int64_t kernels = 0;
  for (const Timeline* timeline : timelines) {
    for (const Operation& operation : timeline->operations) {
      if (operation.kind == OperationKind::kernel || operation.kind == OperationKind::copy) {
        operations.push_back(&operation);
        devices.insert(operation.device);
        streams.emplace(timeline, operation.device, operation.stream);
        kernels += operation.kind == OperationKind::kernel ? 1 : 0;
      }
    }
  }

  const Occupancy occupancy = occupancy_of(operations);
  summary.kernels = kernels;
  summary.copies = std::ssize(operations) - kernels;
  summary.devices = std::ssize(devices);
  summary.kernel_time_ns = occupancy.kernel_time;
  if (all_can_tell(&Abilities::streams)) {
    summary.streams = std::ssize(streams);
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
