// How much of the time GPUs were at work, and on how many things at once.
#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "analysis/measure/bursts.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/time_set.hpp"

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
    total_.copy_time += (copies_ + migrations_) * stretch;
    total_.kernel_busy += kernels_ > 0 ? stretch : 0;
    total_.copy_busy += copies_ > 0 ? stretch : 0;
    total_.both_busy += kernels_ > 0 && copies_ > 0 ? stretch : 0;
    total_.communication_busy += communicating_ > 0 ? stretch : 0;
    total_.communication_hidden += communicating_ > 0 && kernels_ > communicating_ ? stretch : 0;
    now_ = time;
  }

  void count(const Operation& operation, int step) {
    (operation.kind == OperationKind::kernel ? kernels_
     : operation.migrates                    ? migrations_
                                             : copies_) += step;
    communicating_ += operation.communicates ? step : 0;
  }

  Occupancy& total_;
  std::priority_queue<const Operation*, std::vector<const Operation*>, EndsLater> running_;
  Nanoseconds now_ = 0;
  std::int64_t kernels_ = 0;
  std::int64_t copies_ = 0;
  std::int64_t migrations_ = 0;  // A kernel waits for these, so they are no overlap.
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

/// Adds the span, the busy time and the longest gap of each of one machine's devices.
void add_idleness(TimelineSummary& summary, std::span<const Timeline* const> timelines) {
  std::vector<const Operation*> operations;
  for (const Timeline* timeline : timelines) {
    append(operations,
           transformed(timeline->operations, [](const Operation& each) { return &each; }));
  }
  if (timelines.size() > 1) {
    std::ranges::sort(operations, starts_sooner);
  }
  std::map<std::uint8_t, Nanoseconds> ends;
  for (const Operation* work : operations) {
    Nanoseconds& end = ends.try_emplace(work->device, work->start).first->second;
    const Nanoseconds idle = std::max<Nanoseconds>(0, work->start - end);
    const Nanoseconds further = std::max<Nanoseconds>(0, work->end - end);
    summary.span_ns = summary.span_ns.value_or(0) + further;
    summary.gpu_busy_ns = summary.gpu_busy_ns.value_or(0) + further - idle;
    summary.longest_idle_ns = std::max(summary.longest_idle_ns.value_or(0), idle);
    end += further;
  }
}

void add_overhead(TimelineSummary& summary, std::span<const Timeline* const> timelines) {
  std::vector<Window> own;
  for (const Timeline* timeline : timelines) {
    for (const NamedSpan& overhead : timeline->overheads) {
      summary.profiler_overhead_ns = summary.profiler_overhead_ns.value_or(0);
      if (is_profilers_own(overhead, timeline->names)) {
        own.push_back({overhead.begin, overhead.end});
      }
    }
  }
  if (summary.profiler_overhead_ns) {
    *summary.profiler_overhead_ns += TimeSet(std::move(own)).length();
  }
}

void add_machine(TimelineSummary& summary, Occupancy& occupancy,
                 std::span<const Timeline* const> timelines) {
  std::vector<const Operation*> operations;
  std::set<std::uint8_t> devices;
  for (const Timeline* timeline : timelines) {
    std::set<std::pair<std::uint8_t, std::uint32_t>> streams;
    for (const Operation& operation : timeline->operations) {
      if (operation.kind != OperationKind::memset) {
        devices.insert(operation.device);
        streams.insert({operation.device, operation.stream});
      }
      if (is_kernel_or_copy(operation)) {
        operations.push_back(&operation);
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
    const auto machine = timelines.subspan(first, on_a_machine);
    add_machine(summary, occupancy, machine);
    add_overhead(summary, machine);
    if (all_can_tell(&Abilities::operation_times)) {
      add_idleness(summary, machine);
    }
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
