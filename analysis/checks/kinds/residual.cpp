// The program stays slow after the profiler's window has closed.

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/match/step_match.hpp"
#include "analysis/checks/verdicts.hpp"

namespace cuperturb {
namespace {

using Efforts = std::vector<PairedEffort>;

/// The host pays for slower launches even where a busy GPU hides them from the program's time.
Decision decide_on_calls(const Efforts& efforts, const Comparison& comparison) {
  std::vector<Paired> times;
  for (const auto& [baseline, profiled, noise] : efforts) {
    times.push_back({baseline.time,
                     baseline.time + profiled.in_kernel_launches + profiled.in_graph_launches -
                         baseline.in_kernel_launches - baseline.in_graph_launches,
                     {},
                     noise});
  }
  return comparison.decide(times);
}

Evidence call_evidence(const Efforts& efforts, const Comparison& comparison, const char* metric,
                       double Effort::*time, double Effort::*count) {
  const auto means = transformed(efforts, [&](const PairedEffort& each) {
    return Paired{each.baseline.*time / each.baseline.*count,
                  each.profiled.*time / each.profiled.*count};
  });
  return evidence_from(comparison.decide(means), metric, "ns", "witness");
}

double extra_time_in(const Efforts& efforts, double Effort::*time) {
  return median_of(efforts,
                   [time](auto& each) { return each.profiled.*time - each.baseline.*time; });
}

Verdict without_an_after(const Comparison& comparison) {
  const auto& pairs = comparison.arms.pairs;
  const bool runs_on = std::any_of(pairs.begin(), pairs.end(), [](const RunPair& pair) {
    const auto& collection = pair.profiled->collection;
    return collection && pair.profiled->gpu.last_submit > collection->resumed;
  });
  return runs_on ? lacking_evidence(Reason::little_after_window)
                 : not_applicable(Reason::nothing_after_window);
}

Verdict judge_residual(const Comparison& comparison) {
  const Efforts efforts = efforts_in(comparison.arms, comparison.steps, Phase::after_window);
  if (efforts.empty()) {
    return without_an_after(comparison);
  }
  const Decision time = comparison.decide(times_of(efforts));
  const Decision launches = decide_on_calls(efforts, comparison);
  const Evidence graph = call_evidence(efforts, comparison, "graph launch afterwards",
                                       &Effort::in_graph_launches, &Effort::graph_launches);
  const Evidence kernel = call_evidence(efforts, comparison, "kernel launch afterwards",
                                        &Effort::in_kernel_launches, &Effort::kernel_launches);

  Verdict verdict =
      too_noisy(Reason::time_after_window, time.increase == Status::ruled_out ? launches : time);
  if (time.increase == Status::found || launches.increase == Status::found) {
    const bool is_graphs = extra_time_in(efforts, &Effort::in_graph_launches) >
                           extra_time_in(efforts, &Effort::in_kernel_launches);
    const Evidence& call = is_graphs ? graph : kernel;
    verdict = found({Reason::described, time.change(),
                     call.low > 1 ? Message{is_graphs ? Reason::graph_launch_takes
                                                      : Reason::kernel_launch_takes,
                                            call.profiled.value_or(0), call.baseline.value_or(0)}
                                  : Message{}});
    verdict.program_cost = program_cost(comparison, time);
  } else if (time.increase == Status::ruled_out && launches.increase == Status::ruled_out) {
    verdict = ruled_out();
  }
  add_evidence(verdict, evidence_from(time, "after the window", "ns", "witness"));
  add_evidence(verdict, graph);
  add_evidence(verdict, kernel);
  return verdict;
}

}  // namespace

constexpr Check residual_check{
    .kind = FindingKind::residual,
    .judge = judge_residual,
    .needs = Needs::gpu_work,
    .works_on = on_runs,
    .wording = {
        .deed = "leaves your program slow after it stops",
        .state = "the program stays slow",
        .letter = 'r',
        .found = "After the profiler has stopped, the program's time changes by {}{}.",
        .ruled_out = "After the profiler has stopped, the program is as fast as without it.",
        .advice = "Time the program before profiling it, or in another run. With torch.profiler, "
                  "set TEARDOWN_CUPTI=1 so that CUPTI detaches."}};

}  // namespace cuperturb
