#include "analysis/measure/occupancy.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <vector>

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

}  // namespace

void add_occupancy(Occupancy& total, std::span<const Operation* const> operations) {
  std::vector<const Operation*> sorted;
  if (!std::is_sorted(operations.begin(), operations.end(), starts_sooner)) {
    sorted.assign(operations.begin(), operations.end());
    std::stable_sort(sorted.begin(), sorted.end(), starts_sooner);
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

Occupancy occupancy_of(std::span<const Operation* const> operations) {
  Occupancy occupancy;
  add_occupancy(occupancy, operations);
  return occupancy;
}

}  // namespace cuperturb
