#include "workloads/common/figures.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuperturb::workloads {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void Figures::add(const std::string& name, double value, const std::string& unit) {
  text_ += fmt::format("{}: {:.3f} {}\n", name, value, unit);
}

void Figures::add_count(const std::string& name, std::size_t count, const std::string& unit) {
  text_ += fmt::format("{}: {} {}\n", name, count, unit);
}

void Figures::add_phases(const std::vector<Phase>& phases, const KernelTimes& times) {
  for (const Phase& phase : phases) {
    add_phase(phase, times);
  }
  add_count("device_clock_step", times.clock_step_ns, "ns");
}

void Figures::add_phase(const Phase& phase, const KernelTimes& times) {
  add(phase.name + ".span", median(phase.span_ms), "ms");
  add(phase.name + ".submit", median(phase.submit_ms), "ms");

  const auto stamps = std::span(times.stamps).subspan(phase.first_kernel, phase.kernel_count);
  const std::optional<double> at_once = kernels_at_once(stamps, times.clock_step_ns);
  if (!at_once) {
    return;
  }
  const auto ms_per_burst = [&phase](DeviceNs total_ns) {
    return static_cast<double>(total_ns) / 1e6 / static_cast<double>(phase.span_ms.size());
  };
  add(phase.name + ".kernel_time", ms_per_burst(summed_ns(stamps)), "ms");
  add(phase.name + ".busy_time", ms_per_burst(busy_ns(stamps)), "ms");
  add(phase.name + ".kernels_at_once", *at_once, "kernels");
}

}  // namespace cuperturb::workloads
