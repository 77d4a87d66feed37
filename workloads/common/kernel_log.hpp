// One stamp for each kernel, kept in device memory until the end so that the bursts hold no work
// but their own.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "workloads/common/kernel_times.hpp"
#include "workloads/common/resources.hpp"

namespace cuperturb::workloads {

class KernelLog {
 public:
  /// `launches` counts those of the warm-up too. Only a graph has several kernels to a launch.
  explicit KernelLog(std::size_t launches, std::size_t kernels_per_launch = 1);

  /// Calls `launcher(stream, arguments..., slot)`, and notes whether it returns before its kernels
  /// end. Several threads may do so at once.
  void launch(const auto& launcher, cudaStream_t stream, const auto&... arguments) {
    const std::size_t index = claim_launch();
    launcher(stream, arguments..., slot(index * kernels_per_launch_));
    launches_[index] = {stream, !has_ended(index)};
  }

  /// The slots lie side by side, in the order of launch.
  [[nodiscard]] KernelSlot slot(std::size_t kernel) const {
    return {stamps_.get() + kernel, ended_.get() + kernel};
  }

  /// The kernels launched so far.
  [[nodiscard]] std::size_t size() const { return launch_count_ * kernels_per_launch_; }

  /// Call after the last wait. Throws a `Failure` if a kernel did not run to its end.
  [[nodiscard]] KernelTimes read() const;

 private:
  std::size_t claim_launch();
  [[nodiscard]] bool has_ended(std::size_t launch) const;

  std::size_t kernels_per_launch_;
  std::atomic<std::size_t> launch_count_ = 0;
  std::vector<LaunchCall> launches_;
  DeviceArray<KernelStamp> stamps_;
  PinnedArray<unsigned> ended_;  ///< With unified addressing, kernels use the host's own pointer.
  DeviceArray<DeviceNs> clock_step_ns_;
};

}  // namespace cuperturb::workloads
