// Infers a profiler's window from steps that are slow for a while.
#include <algorithm>
#include <cmath>

#include "analysis/checks/match/same_loop.hpp"
#include "analysis/checks/match/step_match.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// The costliest stretch, or the first of its like, that is much slower than the steps before it
/// (or else after it) in this run alone. If those are slow too, or its trace shows them, the
/// profiler is on throughout.
std::optional<StepRange> slow_stretch_in(const Steps& baseline, const Steps& profiled) {
  const std::vector<StepRange>& stretches = profiled.stretches;
  const double much = 1 + thresholds.window_change;
  std::optional<StepRange> costliest;
  double most = 0;
  for (std::size_t index = 0; index < stretches.size() && stretches.size() > 1; ++index) {
    const StepRange stretch = stretches[index].within(baseline.settled());
    const StepRange control = (index == 0 ? StepRange{stretch.to, profiled.count}
                                          : StepRange{profiled.warm_up, stretch.from})
                                  .within(baseline.settled());
    const StepSums sums = profiled.sums_in(stretch);
    const StepSums beside = profiled.sums_in(control);
    const double ratio = ratio_in(baseline, profiled, stretch);
    const double usual = ratio_in(baseline, profiled, control);
    if (!beside.mean_gpu() && sums.step_ns() > much * beside.step_ns() &&
        baseline.sums_in(stretch).step_ns() < much * baseline.sums_in(control).step_ns() &&
        ratio > much * usual && usual < much && ratio > much &&
        sums.host.span * (1 - 1 / ratio) > much * most) {
      costliest = stretch;
      most = sums.host.span * (1 - 1 / ratio);
    }
  }
  return costliest;
}

/// A host has slow stretches too. A window comes back at the same steps; where there is no other
/// run to show that, the probes must clear the host.
std::vector<StepRange> unannounced_windows(const MatchedLoop& loop, const Arms& arms) {
  const Steps& baseline = *loop.rounds.front().baseline;
  auto seen = transformed(
      loop.rounds, [](auto& pair) { return slow_stretch_in(*pair.baseline, *pair.profiled); });
  for (const Sample* canary : arms.profiled_canaries) {
    if (const Steps* same = same_loop_in(canary->gpu, baseline);
        same != nullptr && loop.rounds.size() == 1) {
      seen.push_back(slow_stretch_in(baseline, *same));
    }
  }
  const auto agreeing = [&seen](const std::optional<StepRange>& window) -> std::size_t {
    return std::ranges::count_if(seen, [&window](const std::optional<StepRange>& other) {
      return window && other &&
             2 * window->within(*other).size() > std::max(window->size(), other->size());
    });
  };
  const std::optional<StepRange> usual = std::ranges::max(seen, {}, agreeing);
  if (!usual || 2 * agreeing(usual) <= seen.size()) {
    return {};
  }
  const Steps& first = *loop.rounds.front().profiled;
  // Other work takes the CPUs in bursts, and the probes are too few to say when.
  const StepSums whole = first.sums_in(first.settled());
  const bool is_crowded = whole.cpu_wait_ns > thresholds.steady_host * whole.host.span;
  if (seen.size() == 1 &&
      (is_crowded || std::log(ratio_in(baseline, first, *usual)) -
                             noise_between(baseline, first, *usual).host_slower <
                         std::log1p(thresholds.lone_window_change))) {
    return {};
  }
  seen.resize(loop.rounds.size());
  return transformed(
      seen, [&usual](auto& own) { return own && own->within(*usual).size() > 0 ? *own : *usual; });
}

/// The steps after a window, until it opens again.
StepRange aftermath_of(StepRange window, const Steps& run) {
  const auto next = std::ranges::upper_bound(run.stretches, window.to, {}, &StepRange::to);
  const auto again = std::find_if(next, run.stretches.end(), [&](StepRange later) {
    return run.sums_in(later).step_ns() >
           (1 + thresholds.window_change) * run.sums_in(*next).step_ns();
  });
  return {window.to, again != run.stretches.end() ? again->from : run.count};
}

}  // namespace

bool narrow_to_unannounced_window(MatchedLoop& loop, const Arms& arms) {
  const std::vector<StepRange> windows = unannounced_windows(loop, arms);
  for (std::size_t round = 0; round < windows.size(); ++round) {
    StepPair& pair = loop.rounds[round];
    pair.before = {pair.judged.from, windows[round].from};
    pair.after = aftermath_of(windows[round], *pair.profiled).within(pair.judged);
    pair.judged = windows[round];
  }
  return !windows.empty();
}

}  // namespace cuperturb
