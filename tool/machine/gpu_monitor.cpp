#include "tool/machine/gpu_monitor.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace cuperturb {
namespace {

// From nvml.h, which the CUDA Toolkit does not always include.
constexpr unsigned driver_version_bytes = 80;
constexpr int insufficient_size = 7;
constexpr int multiprocessor_clock = 1;
constexpr int memory_clock = 2;
constexpr std::array compute_modes{"default", "exclusive thread", "prohibited",
                                   "exclusive process"};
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

Setting GpuMonitor::configuration() const {
  Setting setting;
  if (devices_.empty()) {
    return setting;
  }
  const auto add = [&](const char* name, auto text_of, const char* function, auto... arguments) {
    if (nvml_.call(function, devices_.front(), arguments...) == 0) {
      setting[name] = text_of();
    }
  };
  unsigned value = 0;
  unsigned after_restart = 0;
  const auto number = [&] { return std::to_string(value); };
  const auto watts = [&] { return std::to_string(value / 1000); };
  const auto on_or_off = [&] { return value != 0 ? "on" : "off"; };
  const auto mode = [&] { return value < compute_modes.size() ? compute_modes[value] : number(); };
  add("gpu.max_clock_mhz", number, "nvmlDeviceGetMaxClockInfo", multiprocessor_clock, &value);
  add("gpu.max_memory_clock_mhz", number, "nvmlDeviceGetMaxClockInfo", memory_clock, &value);
  add("gpu.power_limit_w", watts, "nvmlDeviceGetEnforcedPowerLimit", &value);
  add("gpu.ecc", on_or_off, "nvmlDeviceGetEccMode", &value, &after_restart);
  add("gpu.mig", on_or_off, "nvmlDeviceGetMigMode", &value, &after_restart);
  add("gpu.persistence", on_or_off, "nvmlDeviceGetPersistenceMode", &value);
  add("gpu.compute_mode", mode, "nvmlDeviceGetComputeMode", &value);
  return setting;
}

std::optional<GpuCondition> GpuMonitor::condition() const {
  if (devices_.empty()) {
    return std::nullopt;
  }
  GpuCondition condition;
  std::array<unsigned long, mask_words> near_any{};
  for (void* device : devices_) {
    unsigned long long reasons = 0;
    if (nvml_.call("nvmlDeviceGetCurrentClocksEventReasons", device, &reasons) == 0 ||
        nvml_.call("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons) == 0) {
      condition.throttled =
          condition.throttled.value_or(false) ||
          (reasons & (power_cap | hardware_slowdown | thermal_slowdown | power_brake)) != 0;
    }
    // With no room for the list, the call gives only its length.
    unsigned processes = 0;
    if (const int result = nvml_.call("nvmlDeviceGetComputeRunningProcesses_v3", device, &processes,
                                      static_cast<void*>(nullptr));
        result == 0 || result == insufficient_size) {
      condition.other_processes = condition.other_processes.value_or(0) + processes;
    }
    if (unsigned clock_mhz = 0;
        nvml_.call("nvmlDeviceGetClockInfo", device, multiprocessor_clock, &clock_mhz) == 0) {
      condition.clock_mhz = std::max(condition.clock_mhz.value_or(0), clock_mhz);
    }
    std::array<unsigned long, mask_words> near{};
    nvml_.call("nvmlDeviceGetCpuAffinity", device, mask_words, near.data());
    std::transform(near.begin(), near.end(), near_any.begin(), near_any.begin(), std::bit_or());
  }
  condition.near_cpus =
      CpuSet::from_mask({reinterpret_cast<const char*>(near_any.data()), sizeof(near_any)});
  return condition;
}

}  // namespace cuperturb
