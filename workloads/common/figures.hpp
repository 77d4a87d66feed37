// What a workload measured, as lines of `name: value unit`.
//
// For each PHASE, on the host's clock: `span` is a burst up to the end of its wait, and `submit`
// the part before the wait, both medians. On the device's clock, which no profiler has a part in:
// `kernel_time` is the sum of a burst's kernels, `busy_time` the time with any running, both means,
// and `kernels_at_once` their ratio. `early_returns` counts the launches that returned before their
// kernels had ended; blocking launches give zero.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "workloads/common/kernel_times.hpp"

namespace cuperturb::workloads {

/// The timed repeats of one burst.
struct Phase {
  std::string name;
  std::vector<double> span_ms;    ///< Of each burst: from its first call to the end of its wait.
  std::vector<double> submit_ms;  ///< Of each burst: up to the start of its wait.
  std::size_t first_kernel = 0;   ///< An index into `KernelTimes::stamps`.
  std::size_t kernel_count = 0;
};

/// `values` must not be empty.
double median(std::vector<double> values);

std::span<const KernelStamp> stamps_of(const Phase& phase, const KernelTimes& times);

/// The phase must have kernels.
double median_kernel_ns(const Phase& phase, const KernelTimes& times);

class Figures {
 public:
  void add(const std::string& name, double value, const std::string& unit);
  void add_count(const std::string& name, std::size_t count, const std::string& unit);

  /// Adds the time and the bandwidth of a kernel that moved `bytes`.
  void add_transfer(const std::string& phase, std::size_t bytes, double kernel_ns);

  /// Adds the host's and the device's view of each phase, and the step of the device's clock.
  void add_phases(const std::vector<Phase>& phases, const KernelTimes& times);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_times(const Phase& phase, const KernelTimes& times);
  void add_counts(const Phase& phase, const KernelTimes& times);

  std::string text_;
};

}  // namespace cuperturb::workloads
