// The steps as a report gives them.
#include <algorithm>
#include <cmath>

#include "analysis/checks/speed.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/study/breakdown.hpp"
#include "analysis/study/open_questions.hpp"

namespace cuperturb {

namespace {

std::optional<Evidence> step_in(const Comparison& comparison, StepRange StepPair::*range,
                                const char* metric) {
  std::vector<Paired> times;
  for (const StepPair& pair : comparison.steps.loops.front().rounds) {
    if (const double step = pair.profiled->sums_in(pair.*range).step_ns(); step > 0) {
      times.push_back(
          {pair.baseline->sums_in(pair.*range).step_ns(), step, {}, pair.noise_in(pair.*range)});
    }
  }
  const Decision decision = comparison.decide(times);
  return decision.rounds > 0 ? std::optional(evidence_from(decision, metric, "ns", "witness"))
                             : std::nullopt;
}

}  // namespace

std::optional<StepSummary> step_summary_of(const Comparison& comparison,
                                           std::span<const Verdict> verdicts) {
  if (comparison.steps.loops.empty()) {
    return std::nullopt;
  }
  const MatchedBurst& step = comparison.step_units.bursts.front();
  const StepPair& first = comparison.steps.loops.front().rounds.front();
  const Decision time = decide_on_step(comparison, step);
  StepSummary summary{.count = std::lround(step.repeats),
                      .total = static_cast<std::int64_t>(first.baseline->count),
                      .baseline_ns = time.baseline.value_or(0),
                      .profiled_ns = time.profiled.value_or(0),
                      .ratio = time.change().value,
                      .low = time.low,
                      .high = time.high};
  if (comparison.steps.has_window) {
    summary.window_from = static_cast<std::int64_t>(first.judged.from);
    summary.before = step_in(comparison, &StepPair::before, "step before the window");
    summary.after = step_in(comparison, &StepPair::after, "step after the window");
  }
  summary.is_window_inferred = comparison.steps.is_unannounced;
  summary.steadiness =
      time.by_prior ? step.rounds.front().noise.value().steadiness : Steadiness::rounds;

  // Where only one arm has a timeline, the GPU is taken to work as long in the other.
  const bool has_reference = !step.references.empty();
  const bool is_alike = has_reference ? !changes_gpu_work(verdicts) : is_true_to_gpu_work(verdicts);
  const auto at_work = step.gpu_at_work();
  const double own = step.profiled_gpu_at_work();
  if (at_work && (has_reference || is_alike)) {
    summary.baseline_gpu_busy = std::min(1.0, *at_work / summary.baseline_ns);
  }
  // A whole graph counts with the gaps between its nodes, which a reference's figure leaves out.
  if (step.has_own_timeline() || (own > 0 && !has_reference)) {
    summary.profiled_gpu_busy = std::min(1.0, own / summary.profiled_ns);
  } else if (at_work && is_alike) {
    summary.profiled_gpu_busy = std::min(1.0, *at_work / summary.profiled_ns);
  }
  return summary;
}

std::vector<Evidence> step_figures_of(const GpuWork& work) {
  std::vector<Evidence> figures;
  const auto add = [&figures](std::string metric, const char* unit, double value) {
    figures.push_back({.metric = std::move(metric),
                       .unit = unit,
                       .profiled = value,
                       .rounds = 1,
                       .source = "trace"});
  };
  for (std::size_t index = 0; index < work.loops.size(); ++index) {
    const Steps& loop = work.loops[index];
    const StepSums sums = loop.sums_in(loop.settled());
    add(metric_of_loop("steps", index), "count", static_cast<double>(loop.count));
    add(metric_of_loop(step_metric, index), "ns", sums.step_ns());
    if (const auto gpu = sums.mean_gpu()) {
      add(metric_of_loop(gpu_busy_metric, index), "share", gpu->busy_share(sums.step_ns()));
    }
  }
  if (!work.loops.empty()) {
    add(warm_up_metric, "ns", work.warm_up_time());
  }
  return figures;
}

}  // namespace cuperturb
