#include "tool/suite/fleet/node_state.hpp"

#include <fmt/core.h>

#include "tool/machine/setting.hpp"
#include "tool/suite/fleet/scratch.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {

std::string NodeState::fingerprint() const {
  std::string text = gpu_uuid + gpu_problem;
  for (const auto& [name, value] : setting) {
    // A requeued job often gets other CPUs of the same node.
    text += name == "cpu.allowed" ? "" : fmt::format("\n{}={}", name, value);
  }
  return fingerprint_of(text);
}

NodeState look_at_node() {
  const DriverProbe probe = probe_driver();
  NodeState state{host_setting(), "", probe.problem};
  state.setting.merge(environment_setting(own_environment()));
  // NVML can hang on a broken GPU, and unlike the probe it runs in this process.
  if (probe.problem.empty()) {
    SignalWatch signals;
    state.setting.merge(gpu_setting(probe, GpuMonitor(probe.gpus)));
    state.gpu_uuid = probe.gpus.front().uuid;
    if (signals.interrupted()) {
      throw Interrupted{};
    }
  }
  return state;
}

}  // namespace cuperturb
