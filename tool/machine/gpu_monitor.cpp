#include "tool/machine/gpu_monitor.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace cuperturb {
namespace {

// From nvml.h, which the CUDA Toolkit does not always include.
constexpr unsigned driver_version_bytes = 80;
constexpr int multiprocessor_clock = 1;
constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long thermal_slowdown = 0x20 | 0x40;
constexpr unsigned long long power_brake = 0x80;

constexpr unsigned mask_words = 64;

}  // namespace

GpuMonitor::GpuMonitor(const std::vector<VisibleGpu>& gpus)
    : nvml_("libnvidia-ml.so.1"), started_(nvml_.call("nvmlInit_v2") == 0) {
  for (const VisibleGpu& gpu : gpus) {
    void* device = nullptr;
    if (started_ && nvml_.call("nvmlDeviceGetHandleByUUID", gpu.uuid.c_str(), &device) == 0) {
      devices_.push_back(device);
    }
  }
}

GpuMonitor::~GpuMonitor() {
  if (started_) {
    nvml_.call("nvmlShutdown");
  }
}

std::string GpuMonitor::driver_version() const {
  std::array<char, driver_version_bytes> version{};
  nvml_.call("nvmlSystemGetDriverVersion", version.data(), driver_version_bytes);
  return version.data();
}

std::optional<GpuCondition> GpuMonitor::condition() const {
  if (devices_.empty()) {
    return std::nullopt;
  }
  GpuCondition condition;
  std::array<unsigned long, mask_words> near_any{};
  for (void* device : devices_) {
    unsigned long long reasons = 0;
    if (nvml_.call("nvmlDeviceGetCurrentClocksEventReasons", device, &reasons) != 0) {
      nvml_.call("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons);
    }
    condition.throttled |=
        (reasons & (power_cap | hardware_slowdown | thermal_slowdown | power_brake)) != 0;

    // With no room for the list, the call gives only its length.
    unsigned processes = 0;
    nvml_.call("nvmlDeviceGetComputeRunningProcesses_v3", device, &processes,
               static_cast<void*>(nullptr));
    condition.other_processes += processes;

    unsigned clock_mhz = 0;
    nvml_.call("nvmlDeviceGetClockInfo", device, multiprocessor_clock, &clock_mhz);
    condition.clock_mhz = std::max(condition.clock_mhz, clock_mhz);

    std::array<unsigned long, mask_words> near{};
    nvml_.call("nvmlDeviceGetCpuAffinity", device, mask_words, near.data());
    std::transform(near.begin(), near.end(), near_any.begin(), near_any.begin(), std::bit_or());
  }
  condition.near_cpus =
      CpuSet::from_mask({reinterpret_cast<const char*>(near_any.data()), sizeof(near_any)});
  return condition;
}

}  // namespace cuperturb
