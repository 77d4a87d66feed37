#include "analysis/study/phase_times.hpp"

#include "analysis/checks/match/phases.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/quantile.hpp"

namespace cuperturb {

std::vector<Evidence> phase_times_of(const Comparison& comparison) {
  std::vector<Evidence> rows;
  const auto add = [&](Phase phase, const char* name) {
    const Decision decision =
        comparison.decide(times_of(efforts_in(comparison.arms, comparison.steps, phase)));
    if (decision.rounds > 0) {
      rows.push_back(evidence_from(decision, name, "ns", "witness"));
    }
  };
  if (!comparison.steps.loops.empty()) {
    const auto times = comparison.paired([](const Sample& run) { return run.gpu.warm_up_time(); });
    if (const Decision decision = comparison.decide(times); decision.rounds > 0) {
      rows.push_back(evidence_from(decision, warm_up_metric, "ns", "witness"));
    }
  }
  add(Phase::start_up, "first launches");
  if (!comparison.has_window() && !comparison.steps.has_window) {
    add(Phase::steady_state, "steady state");
    return rows;
  }
  add(Phase::before_window, "before the window");
  add(Phase::in_window, "in the window");
  add(Phase::after_window, "after the window");
  std::vector<double> pauses;
  pauses.reserve(comparison.arms.pairs.size());
  for (const RunPair& pair : comparison.arms.pairs) {
    pauses.push_back(static_cast<double>(
        pair.profiled->collection.value_or(Collection{}).pause_in(Window::all_time())));
  }
  if (median(pauses) > 0) {
    rows.push_back({.metric = "opening and closing it",
                    .unit = "ns",
                    .profiled = median(pauses),
                    .rounds = static_cast<int>(pauses.size()),
                    .source = "witness"});
  }
  return rows;
}

}  // namespace cuperturb
