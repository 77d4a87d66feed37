#include "workloads/common/kernel_times.hpp"

#include <algorithm>
#include <string>

#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {
namespace {

// A duration can be off by one step, so this keeps the error within a tenth.
constexpr DeviceNs least_steps_per_kernel = 10;

DeviceNs duration_ns(const KernelStamp& stamp) {
  return stamp.end_ns - stamp.begin_ns;
}

[[noreturn]] void blame_kernel(std::size_t index, const std::string& problem) {
  throw Failure("wrong result: kernel " + std::to_string(index) + " " + problem);
}

}  // namespace

void check_stamps(std::span<const KernelStamp> stamps) {
  for (std::size_t index = 0; index < stamps.size(); ++index) {
    const KernelStamp& stamp = stamps[index];
    if (stamp.end_ns < stamp.begin_ns) {
      blame_kernel(index, "left no valid times");
    }
    if (stamp.finished_blocks != stamp.launched_blocks) {
      blame_kernel(index, "finished " + std::to_string(stamp.finished_blocks) + " of " +
                              std::to_string(stamp.launched_blocks) + " blocks");
    }
  }
}

void check_durations(std::span<const KernelStamp> stamps, DeviceNs least_ns) {
  for (std::size_t index = 0; index < stamps.size(); ++index) {
    if (duration_ns(stamps[index]) < least_ns) {
      blame_kernel(index, "ran for " + std::to_string(duration_ns(stamps[index])) + " of " +
                              std::to_string(least_ns) + " ns");
    }
  }
}

DeviceNs summed_ns(std::span<const KernelStamp> stamps) {
  DeviceNs sum = 0;
  for (const KernelStamp& stamp : stamps) {
    sum += duration_ns(stamp);
  }
  return sum;
}

DeviceNs busy_ns(std::span<const KernelStamp> stamps) {
  std::vector<KernelStamp> by_begin(stamps.begin(), stamps.end());
  std::sort(by_begin.begin(), by_begin.end(),
            [](const auto& left, const auto& right) { return left.begin_ns < right.begin_ns; });
  DeviceNs busy = 0;
  DeviceNs counted_until = 0;
  for (const KernelStamp& stamp : by_begin) {
    if (stamp.end_ns > counted_until) {
      busy += stamp.end_ns - std::max(stamp.begin_ns, counted_until);
      counted_until = stamp.end_ns;
    }
  }
  return busy;
}

std::optional<double> kernels_at_once(std::span<const KernelStamp> stamps, DeviceNs clock_step_ns) {
  const DeviceNs sum = summed_ns(stamps);
  if (sum == 0 || sum < least_steps_per_kernel * clock_step_ns * stamps.size()) {
    return std::nullopt;
  }
  return static_cast<double>(sum) / static_cast<double>(busy_ns(stamps));
}

}  // namespace cuperturb::workloads
