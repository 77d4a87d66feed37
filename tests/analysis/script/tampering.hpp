// Ways to lose evidence, for ScriptedExperiment::tamper.
#pragma once

#include "analysis/model/experiment.hpp"
#include "tests/analysis/script/scripted_process.hpp"

namespace cuperturb::testing {

inline void lose_canaries(const Arm& /*arm*/, Run& run) {
  for (CanaryProbe& probe : witness_trace(run).canary_probes) {
    probe.outcome = format::CanaryOutcome::error;
  }
}

inline void lose_reference(const Arm& arm, Run& run) {
  if (arm.role == Role::reference) {
    run.traces.pop_back();
  }
}

/// The reference's recorder dies with only its first `kept` operations flushed.
inline auto cut_reference_after(std::size_t kept) {
  return [kept](const Arm& arm, Run& run) {
    if (arm.role == Role::reference) {
      recorder_trace(run).timeline.operations.resize(kept);
      recorder_trace(run).closed.reset();
    }
  };
}

inline void lose_witness_records(const Arm& arm, Run& run) {
  if (arm.role == Role::profiled) {
    witness_trace(run).lost_records = 1000;
  }
}

/// As for a static program: only the supervisor sees it.
inline void lose_witness(const Arm& /*arm*/, Run& run) {
  const Nanoseconds began = witness_trace(run).opened;
  const Nanoseconds ended = run.supervision.root_ended;
  const CpuSet allowed = witness_trace(run).threads.front().allowed;
  const SampledThread thread{scripted_pid, "app", began, ended, 0, {}, {}, {{began, allowed}}};
  run.supervision.processes = {
      {scripted_pid, 1, began, ended, {{began, scripted_command}}, {thread}}};
  run.traces.clear();
}

}  // namespace cuperturb::testing
