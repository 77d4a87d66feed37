#include "workloads/common/kernel_log.hpp"

#include <algorithm>

#include "workloads/common/failure.hpp"
#include "workloads/kernels/clock_step.hpp"

namespace cuperturb::workloads {

KernelLog::KernelLog(std::size_t launches, std::size_t kernels_per_launch)
    : kernels_per_launch_(kernels_per_launch),
      launches_(launches),
      stamps_(allocate_on_device<KernelStamp>(launches * kernels_per_launch)),
      ended_(allocate_pinned<unsigned>(launches * kernels_per_launch)),
      clock_step_ns_(allocate_on_device<DeviceNs>(1)) {
  const std::vector<KernelStamp> blank(launches * kernels_per_launch);
  std::fill_n(ended_.get(), blank.size(), 0U);
  check(cudaMemcpy(stamps_.get(), blank.data(), blank.size() * sizeof(KernelStamp),
                   cudaMemcpyHostToDevice),
        "prepare the kernels' stamps");
  launch_measure_clock_step(clock_step_ns_.get());
}

std::size_t KernelLog::claim_launch() {
  const std::size_t index = launch_count_++;
  if (index >= launches_.size()) {
    throw Failure("more kernels were launched than the log has room for");
  }
  return index;
}

bool KernelLog::has_ended(std::size_t launch) const {
  for (std::size_t kernel = 0; kernel < kernels_per_launch_; ++kernel) {
    if (*slot(launch * kernels_per_launch_ + kernel).ended == 0) {
      return false;
    }
  }
  return true;
}

KernelTimes KernelLog::read() const {
  KernelTimes times{download(stamps_, size()), download(clock_step_ns_, 1).front(), launches_,
                    kernels_per_launch_};
  times.launches.resize(launch_count_);
  if (times.clock_step_ns == 0) {
    throw Failure("the device's clock does not advance");
  }
  check_stamps(times.stamps);
  for (std::size_t launch = 0; launch < times.launches.size(); ++launch) {
    // Without the flags, every launch would pass for an early return.
    if (!has_ended(launch)) {
      throw Failure("wrong result: a kernel's end did not reach the host's memory");
    }
  }
  return times;
}

}  // namespace cuperturb::workloads
