// How much of the time GPUs were at work, and on how many things at once.
#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "analysis/measure/bursts.hpp"

namespace cuperturb {
namespace {

/// Follows one device through time. It holds only the work that is running.
class DeviceSweep {
 public:
  explicit DeviceSweep(Occupancy& total) : total_(total) {}

  /// Operations come in the order of their starts.
  void add(const Operation& operation) {
    // Ends come first, so intervals that only touch do not overlap.
    end_work_until(operation.start);
    advance_to(operation.start);
    count(operation, +1);
    running_.push(&operation);
    total_.peak_kernels = std::max(total_.peak_kernels, kernels_);
  }

  void end_work_until(Nanoseconds time) {
    for (; !running_.empty() && running_.top()->end <= time; running_.pop()) {
      advance_to(running_.top()->end);
      count(*running_.top(), -1);
    }
  }

 private:
  struct EndsLater {
    bool operator()(const Operation* a, const Operation* b) const { return a->end > b->end; }
  };

  void advance_to(Nanoseconds time) {
    const Nanoseconds stretch = running_.empty() ? 0 : time - now_;
    total_.kernel_time += kernels_ * stretch;
    total_.copy_time += copies_ * stretch;
    total_.kernel_busy += kernels_ > 0 ? stretch : 0;
    total_.copy_busy += copies_ > 0 ? stretch : 0;
    total_.both_busy += kernels_ > 0 && copies_ > 0 ? stretch : 0;
    total_.communication_busy += communicating_ > 0 ? stretch : 0;
    total_.communication_hidden += communicating_ > 0 && kernels_ > communicating_ ? stretch : 0;
    now_ = time;
  }

  void count(const Operation& operation, int step) {
    (operation.kind == OperationKind::kernel ? kernels_ : copies_) += step;
    communicating_ += operation.communicates ? step : 0;
  }

  Occupancy& total_;
  std::priority_queue<const Operation*, std::vector<const Operation*>, EndsLater> running_;
  Nanoseconds now_ = 0;
  std::int64_t kernels_ = 0;
  std::int64_t copies_ = 0;
  std::int64_t communicating_ = 0;
};

bool is_kernel_or_copy(const Operation& operation) {
  return operation.kind == OperationKind::kernel || operation.kind == OperationKind::copy;
}

/// Adds that of one machine, whose devices are its own although another's have the same numbers.
void add_occupancy(Occupancy& total, std::span<const Operation* const> operations) {
  std::vector<const Operation*> sorted;
  if (!std::ranges::is_sorted(operations, starts_sooner)) {
    sorted.assign(operations.begin(), operations.end());
    std::ranges::stable_sort(sorted, starts_sooner);
    operations = sorted;
  }
  std::map<std::uint8_t, DeviceSweep> devices;
  for (const Operation* operation : operations) {
    if (is_kernel_or_copy(*operation) && operation->duration() > 0) {
      devices.try_emplace(operation->device, total).first->second.add(*operation);
    }
  }
  for (auto& [device, sweep] : devices) {
    sweep.end_work_until(Window::all_time().end);
  }
}

void add_machine(TimelineSummary& summary, Occupancy& occupancy,
                 std::span<const Timeline* const> timelines) {
  std::vector<const Operation*> operations;
  std::set<std::uint8_t> devices;
  for (const Timeline* timeline : timelines) {
    std::set<std::pair<std::uint8_t, std::uint32_t>> streams;
    for (const Operation& operation : timeline->operations) {
      if (is_kernel_or_copy(operation)) {
        operations.push_back(&operation);
        devices.insert(operation.device);
        streams.insert({operation.device, operation.stream});
        ++*(operation.kind == OperationKind::kernel ? summary.kernels : summary.copies);
      }
    }
    *summary.streams += std::ssize(streams);
  }
  *summary.devices += std::ssize(devices);
  add_occupancy(occupancy, operations);
}

}  // namespace

Occupancy occupancy_of(std::span<const Operation* const> operations) {
  Occupancy occupancy;
  add_occupancy(occupancy, operations);
  return occupancy;
}

TimelineSummary summarize(std::span<const Timeline* const> timelines, bool devices_are_separate) {
  const auto all_can_tell = [timelines](bool Abilities::*ability) {
    return !timelines.empty() &&
           std::ranges::all_of(timelines, [ability](const Timeline* timeline) {
             return timeline->can_tell.*ability;
           });
  };
  TimelineSummary summary;
  if (!all_can_tell(&Abilities::operations)) {
    return summary;
  }

  summary.kernels = summary.copies = summary.devices = summary.streams = 0;
  Occupancy occupancy;
  const std::size_t on_a_machine = devices_are_separate ? 1 : timelines.size();
  for (std::size_t first = 0; first < timelines.size(); first += on_a_machine) {
    add_machine(summary, occupancy, timelines.subspan(first, on_a_machine));
  }
  summary.kernel_time_ns = occupancy.kernel_time;
  summary.copy_time_ns = occupancy.copy_time;
  if (!all_can_tell(&Abilities::streams)) {
    summary.streams.reset();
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
