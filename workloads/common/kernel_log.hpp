// One stamp for each launch, kept in device memory until the end so that the bursts hold no work
// but their own.
#pragma once

#include <cstddef>

#include "workloads/common/kernel_times.hpp"
#include "workloads/common/resources.hpp"

namespace cuperturb::workloads {

class KernelLog {
 public:
  /// `capacity` counts every launch, those of the warm-up too.
  explicit KernelLog(std::size_t capacity);

  /// The device address at which the next launch leaves its stamp.
  KernelStamp* next();

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Call after the last wait. Throws a `Failure` if a kernel did not run to its end.
  [[nodiscard]] KernelTimes read() const;

 private:
  std::size_t capacity_;
  std::size_t size_ = 0;
  DeviceArray<KernelStamp> stamps_;
  DeviceArray<DeviceNs> clock_step_ns_;
};

}  // namespace cuperturb::workloads
