#include "workloads/common/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuperturb::workloads {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::span<const KernelStamp> stamps_of(const Phase& phase, const KernelTimes& times) {
  return std::span(times.stamps).subspan(phase.first_kernel, phase.kernel_count);
}

double median_kernel_ns(const Phase& phase, const KernelTimes& times) {
  std::vector<double> durations_ns;
  for (const KernelStamp& stamp : stamps_of(phase, times)) {
    durations_ns.push_back(static_cast<double>(stamp.end_ns - stamp.begin_ns));
  }
  return median(durations_ns);
}

void Figures::add(const std::string& name, double value, const std::string& unit) {
  text_ += fmt::format("{}: {:.3f} {}\n", name, value, unit);
}

void Figures::add_count(const std::string& name, std::size_t count, const std::string& unit) {
  text_ += fmt::format("{}: {} {}\n", name, count, unit);
}

void Figures::add_transfer(const std::string& phase, std::size_t bytes, double kernel_ns) {
  add(phase + ".time", kernel_ns / 1000, "us");
  add(phase + ".bandwidth", static_cast<double>(bytes) / kernel_ns, "GB/s");
}

void Figures::add_phases(const std::vector<Phase>& phases, const KernelTimes& times) {
  for (const Phase& phase : phases) {
    add_times(phase, times);
    add_counts(phase, times);
  }
  add_count("device_clock_step", times.clock_step_ns, "ns");
}

void Figures::add_times(const Phase& phase, const KernelTimes& times) {
  add(phase.name + ".span", median(phase.span_ms), "ms");
  add(phase.name + ".submit", median(phase.submit_ms), "ms");

  const auto stamps = stamps_of(phase, times);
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

void Figures::add_counts(const Phase& phase, const KernelTimes& times) {
  const auto launches = std::span(times.launches)
                            .subspan(phase.first_kernel / times.kernels_per_launch,
                                     phase.kernel_count / times.kernels_per_launch);
  std::set<const void*> streams;
  std::size_t early_returns = 0;
  for (const LaunchCall& launch : launches) {
    streams.insert(launch.stream);
    early_returns += launch.returned_early ? 1 : 0;
  }
  const std::size_t repeats = phase.span_ms.size();
  add_count(phase.name + ".repeats", repeats, "bursts");
  add_count(phase.name + ".kernels", phase.kernel_count / repeats, "kernels");
  add_count(phase.name + ".streams", streams.size(), "streams");
  add_count(phase.name + ".launches", launches.size(), "launches");
  add_count(phase.name + ".early_returns", early_returns, "launches");
}

}  // namespace cuperturb::workloads
