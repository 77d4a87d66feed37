#include "tool/machine/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "analysis/model/steering_variables.hpp"
#include "cuperturb/trace_format.hpp"
#include "tool/supervise/cpu_quota.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

// These hold paths, which can name users and projects.
constexpr std::array variables_without_value{"CUDA_INJECTION64_PATH", "CUDA_MPS_PIPE_DIRECTORY",
                                             "LD_PRELOAD", "NVTX_INJECTION64_PATH"};

std::string first_line_of(const std::filesystem::path& file) {
  const std::string content = read_proc_file(file);
  return content.substr(0, content.find('\n'));
}

void add_if_known(Setting& setting, const char* name, std::string_view value) {
  if (!value.empty()) {
    setting[name] = value;
  }
}

/// Arm's kernels give a part number where x86's give a name.
std::string_view cpu_model(std::string_view cpuinfo) {
  const std::string_view name = proc_field(cpuinfo, "model name");
  return name.empty() ? proc_field(cpuinfo, "CPU part") : name;
}

std::string governors_of(const std::filesystem::path& cpus) {
  std::set<std::string> governors;
  std::error_code error;
  for (const auto& policy : std::filesystem::directory_iterator(cpus / "cpufreq", error)) {
    governors.insert(first_line_of(policy.path() / "scaling_governor"));
  }
  governors.erase("");
  return fmt::format("{}", fmt::join(governors, ", "));
}

void keep_highest(Setting& setting, const char* name, std::optional<unsigned long> value) {
  if (value) {
    setting[name] =
        std::to_string(std::max(*value, std::strtoul(setting[name].c_str(), nullptr, 10)));
  }
}

}  // namespace

Setting host_setting(const std::filesystem::path& root) {
  const std::filesystem::path system = root / "sys/devices/system";
  Setting setting{{"cpu.allowed", allowed_cpus(0).to_list()}};
  add_if_known(setting, "kernel", first_line_of(root / "proc/sys/kernel/osrelease"));
  add_if_known(setting, "cpu", cpu_model(read_proc_file(root / "proc/cpuinfo")));
  add_if_known(setting, "cpu.online", first_line_of(system / "cpu/online"));
  add_if_known(setting, "cpu.governor", governors_of(system / "cpu"));
  if (const auto quota = read_cpu_quota(root)) {
    setting["cpu.quota"] = fmt::format("{:g}", quota->cpus);
  }
  add_if_known(setting, "numa.nodes", first_line_of(system / "node/online"));
  return setting;
}

Setting environment_setting(const Environment& environment) {
  Setting setting;
  for (const std::string_view known : steering_variables) {
    const std::string name(known);
    if (const auto found = environment.find(name); found != environment.end()) {
      setting["env." + name] = found->second.empty() ? "(empty)" : found->second;
    }
  }
  for (const std::string name : variables_without_value) {
    if (const auto found = environment.find(name);
        found != environment.end() && !found->second.empty()) {
      setting["env." + name] = "(set)";
    }
  }
  return setting;
}

Setting gpu_setting(const DriverProbe& probe, const GpuMonitor& monitor) {
  Setting setting = monitor.configuration();
  add_if_known(setting, "driver", monitor.driver_version());
  if (!probe.gpus.empty()) {
    const VisibleGpu& gpu = probe.gpus.front();
    setting["driver.cuda"] = probe.cuda_version;
    setting["gpu"] = gpu.name;
    // It tells machines apart without naming one.
    setting["gpu.id"] = fmt::format("{:08x}", format::checksum_of(gpu.uuid) >> 32U);
    setting["gpu.count"] = std::to_string(probe.gpus.size());
    setting["gpu.multiprocessors"] = std::to_string(gpu.multiprocessors);
    if (gpu.shared_by_mps) {
      setting["gpu.mps"] = *gpu.shared_by_mps ? "on" : "off";
    }
  }
  return setting;
}

void note_condition(Setting& setting, const GpuCondition& condition) {
  if (condition.throttled && (*condition.throttled || !setting.contains("state.throttling"))) {
    setting["state.throttling"] = *condition.throttled ? "yes" : "no";
  }
  keep_highest(setting, "state.other_processes", condition.other_processes);
  // An idle GPU lowers its clock, so the highest reading is the one that the runs had.
  keep_highest(setting, "state.clock_mhz", condition.clock_mhz);
  add_if_known(setting, "numa.gpu_cpus", condition.near_cpus.to_list());
}

}  // namespace cuperturb
