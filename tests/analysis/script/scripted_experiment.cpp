#include "tests/analysis/script/scripted_experiment.hpp"

#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb::testing {

std::vector<CanaryProbe> canary_probes_under(const Conditions& conditions) {
  const auto probe = [&](format::CanaryPattern pattern, bool held_back) {
    const bool fails = held_back || conditions.kernels_take_turns || conditions.launches_block;
    return CanaryProbe{
        pattern, fails ? format::CanaryOutcome::serialized : format::CanaryOutcome::concurrent,
        conditions.launches_block};
  };
  const CanaryProbe plain = probe(format::CanaryPattern::plain, false);
  const CanaryProbe with_event =
      probe(format::CanaryPattern::with_event, conditions.events_hold_back_streams);
  return {plain, with_event, plain, with_event, plain, with_event};
}

Experiment ScriptedExperiment::plan() const {
  Experiment experiment;
  experiment.command = scripted_command;
  experiment.profilers = {{.name = "profiler",
                           .prefix = {"profiler"},
                           .recorder_mode = profiled.recorded ? environment::mode::kernels : "",
                           .window = window}};
  experiment.parameters.runs = rounds;
  experiment.parameters.seed = seed;
  experiment.stop_reason = StopReason::all_rounds;
  return experiment;
}

std::vector<Sample> ScriptedExperiment::samples() const {
  std::vector<Sample> runs;
  const auto add = [&](const Arm& arm, int round, const Conditions& conditions) {
    const Script& script = arm.profiler && profiled_program ? profiled_program : program;
    Run run = run_script(script, conditions, (seed << 16U) + runs.size());
    if (arm.role == Role::canary && !witness_trace(run).timeline.calls.empty()) {
      witness_trace(run).canary_probes = canary_probes_under(conditions);
    }
    if (arm.profiler) {
      run.supervision.written = {"profile.out"};
    }
    if (tamper) {
      tamper(arm, run);
    }
    runs.push_back(measure_run(run, scripted_command, arm.profiler ? window : ProfilerWindow{}));
    runs.back().arm = arm;
    runs.back().round = round;
  };
  for (int round = 1; round <= rounds; ++round) {
    add({Role::baseline}, round, baseline);
    add({Role::profiled, 0}, round, profiled);
    if (round <= 2) {
      add({Role::reference}, round, traced(baseline));
      add({Role::canary}, round, baseline);
      add({Role::canary, 0}, round, profiled);
    }
  }
  return runs;
}

Report ScriptedExperiment::report() const {
  return report_of(study_experiment(plan(), samples()));
}

}  // namespace cuperturb::testing
