// What a workload measured, as lines of `name: value unit`.
#pragma once

#include <cstddef>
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

class Figures {
 public:
  void add(const std::string& name, double value, const std::string& unit);
  void add_count(const std::string& name, std::size_t count, const std::string& unit);

  /// Adds the host's and the device's view of each phase, and the step of the device's clock.
  void add_phases(const std::vector<Phase>& phases, const KernelTimes& times);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_phase(const Phase& phase, const KernelTimes& times);

  std::string text_;
};

}  // namespace cuperturb::workloads
