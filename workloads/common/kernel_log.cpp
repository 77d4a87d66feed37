#include "workloads/common/kernel_log.hpp"

#include <vector>

#include "workloads/common/failure.hpp"
#include "workloads/kernels/clock_step.hpp"

namespace cuperturb::workloads {

KernelLog::KernelLog(std::size_t capacity)
    : capacity_(capacity),
      stamps_(allocate_on_device<KernelStamp>(capacity)),
      clock_step_ns_(allocate_on_device<DeviceNs>(1)) {
  const std::vector<KernelStamp> blank(capacity);
  check(cudaMemcpy(stamps_.get(), blank.data(), capacity * sizeof(KernelStamp),
                   cudaMemcpyHostToDevice),
        "prepare the kernels' stamps");
  launch_measure_clock_step(clock_step_ns_.get());
}

KernelStamp* KernelLog::next() {
  if (size_ == capacity_) {
    throw Failure("more kernels were launched than the log has room for");
  }
  return stamps_.get() + size_++;
}

KernelTimes KernelLog::read() const {
  KernelTimes times{download(stamps_, size_), download(clock_step_ns_, 1).front()};
  if (times.clock_step_ns == 0) {
    throw Failure("the device's clock does not advance");
  }
  check_stamps(times.stamps);
  return times;
}

}  // namespace cuperturb::workloads
