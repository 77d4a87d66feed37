// The program stays slow after the profiler's window has closed.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/match/phases.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

using Efforts = std::vector<PairedEffort>;

/// The host pays for dearer launches even where a busy GPU hides them from the program's time.
Decision decide_on_launches(const Efforts& efforts, const DecisionRule& rule) {
  std::vector<Paired> times;
  for (const auto& [baseline, profiled] : efforts) {
    times.push_back({baseline.time, baseline.time + profiled.in_kernel_launches +
                                        profiled.in_graph_launches - baseline.in_kernel_launches -
                                        baseline.in_graph_launches});
  }
  return decide(times, rule);
}

Evidence call_evidence(const Efforts& efforts, const DecisionRule& rule, const char* metric,
                       double Effort::*time, double Effort::*count) {
  std::vector<Paired> means;
  for (const auto& [baseline, profiled] : efforts) {
    means.push_back({baseline.*time / baseline.*count, profiled.*time / profiled.*count});
  }
  return evidence_from(decide(means, rule), metric, "ns", "witness");
}

double extra_time_in(const Efforts& efforts, double Effort::*time) {
  double extra = 0;
  for (const auto& [baseline, profiled] : efforts) {
    extra += profiled.*time - baseline.*time;
  }
  return extra;
}

Finding without_an_after(const Comparison& comparison) {
  const auto& pairs = comparison.arms.pairs;
  const bool runs_on = std::any_of(pairs.begin(), pairs.end(), [](const RunPair& pair) {
    const auto& collection = pair.profiled->collection;
    return collection && pair.profiled->gpu.last_submit > collection->resumed;
  });
  if (runs_on) {
    return lacking_evidence(
        "the work after the profiler's window is too little, or differs between runs",
        "Let the program run on for longer, with a fixed seed.");
  }
  return not_applicable("The program does not run on after the profiler stops.");
}

}  // namespace

Finding detect_residual(const Comparison& comparison) {
  const Efforts efforts = efforts_in(comparison.arms, Phase::after_window);
  if (efforts.empty()) {
    return without_an_after(comparison);
  }
  const DecisionRule& rule = comparison.rule;
  const Decision time = decide(times_of(efforts), rule);
  const Decision launches = decide_on_launches(efforts, rule);
  const Evidence graph = call_evidence(efforts, rule, "graph launch afterwards",
                                       &Effort::in_graph_launches, &Effort::graph_launches);
  const Evidence kernel = call_evidence(efforts, rule, "kernel launch afterwards",
                                        &Effort::in_kernel_launches, &Effort::kernel_launches);

  Finding finding =
      too_noisy("the time after the window", time.increase == Status::ruled_out ? launches : time);
  if (time.increase == Status::found || launches.increase == Status::found) {
    const bool is_graphs = extra_time_in(efforts, &Effort::in_graph_launches) >
                           extra_time_in(efforts, &Effort::in_kernel_launches);
    const Evidence& call = is_graphs ? graph : kernel;
    std::string summary = fmt::format(
        "After the profiler has stopped, the program's time changes by {}", change_text(time));
    if (call.low > 1) {
      summary += fmt::format(
          ", and a {} launch takes {} instead of {}", is_graphs ? "graph" : "kernel",
          duration_text(call.profiled.value_or(0)), duration_text(call.baseline.value_or(0)));
    }
    finding = found(summary + ".", advice_for(FindingKind::residual, comparison.profiler));
    finding.program_cost = program_cost(
        comparison, std::max(0.0, time.profiled.value_or(0) - time.baseline.value_or(0)));
  } else if (time.increase == Status::ruled_out && launches.increase == Status::ruled_out) {
    finding = ruled_out("After the profiler has stopped, the program is as fast as without it.");
  }
  add_evidence(finding, evidence_from(time, "after the window", "ns", "witness"));
  add_evidence(finding, graph);
  add_evidence(finding, kernel);
  return finding;
}

}  // namespace cuperturb
