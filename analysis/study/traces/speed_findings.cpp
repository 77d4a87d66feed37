// One process is one sample, so two traces give no interval. Instead each kind of time has a margin
// that lies well beyond what identical runs differ by.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/launch_cost.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/pair_findings.hpp"
#include "analysis/study/traces/trace_summary.hpp"

namespace cuperturb {
namespace {

constexpr double span_margin = 1.5;
constexpr double launch_margin = 2;
constexpr double kernel_margin = 1.2;
// Tracers differ by this much in where they put a kernel's two ends.
constexpr double tracer_allowance = 1 * microsecond;

Finding within_noise(const std::string& subject, double ratio) {
  Finding finding = beyond_two_traces(fmt::format(
      "{} changes by {}, and two runs can differ by that much", subject, change_text(ratio)));
  finding.needs_more_rounds = true;
  return finding;
}

/// A kernel that had company may have waited for it, or shared the GPU with it.
bool runs_by_itself(const KernelTally& tally) {
  constexpr double seldom = 0.1;
  return tally.example->kind == OperationKind::kernel && !tally.example->communicates &&
         tally.beside_others <= seldom * tally.count();
}

/// Without times, kernels are known to run alone only on a single stream, or if launches block.
bool tells_lone_kernels(const Trace& trace) {
  return trace.can_tell(&Abilities::operation_times) ||
         trace.census().blocking() == Blocking::yes || summary_of(trace).timeline.streams == 1;
}

/// The times of the kernels that run alone in both traces, as often as BEFORE runs them.
struct LoneKernels {
  explicit LoneKernels(const TracePair& pair) {
    double most = 0;
    for (const auto& [kernel, before] : pair.before_kernels) {
      const auto same = pair.after_kernels.find(kernel);
      if (same == pair.after_kernels.end() || !runs_by_itself(before) ||
          !runs_by_itself(same->second)) {
        continue;
      }
      const KernelTally& after = same->second;
      times.baseline += before.total_ns;
      times.profiled += before.count() * after.mean_ns();
      // Both must grow, or a few long runs would speak for all.
      const double longer = std::min(after.mean_ns() - before.mean_ns(),
                                     median(after.durations) - median(before.durations));
      if (longer - tracer_allowance > (kernel_margin - 1) * before.mean_ns()) {
        certain_growth += before.count() * longer;
        place = before.count() * longer > most ? before.place() : place;
        most = std::max(most, before.count() * longer);
      }
    }
  }

  Paired times;
  double certain_growth = 0;
  Place place;
};

/// Sums over the bursts whose launches have a cost of their own.
struct LaunchTimes {
  LaunchTimes(const Comparison& comparison, bool (*counts)(const MatchedBurst&))
      : bursts(bursts_with_launch_cost(comparison)) {
    std::erase_if(bursts, [counts](const MatchedBurst* burst) { return !counts(*burst); });
    for (const MatchedBurst* burst : bursts) {
      const BurstRound& round = burst->rounds.front();
      launching.baseline += burst->repeats * round.baseline.launching;
      launching.profiled += burst->repeats * round.profiled.launching;
      extra += burst->repeats * extra_launch_time(round);
      felt += burst->repeats * std::max(0.0, std::min(extra_launch_time(round), round.growth()));
    }
  }

  Bursts bursts;
  Paired launching;
  double extra = 0;
  double felt = 0;  ///< The part of `extra` by which the bursts grew.
};

bool keeps_gpu_busy(const MatchedBurst& burst) {
  const GpuTimes times = burst.mean_reference().value_or(GpuTimes{});
  return times.kernel_time + times.copy_time >= burst.span / 2;
}

Finding judge_launch_times(const TracePair& pair, FindingKind kind) {
  if (pair.footing() > Footing::all_bursts) {
    return beyond_two_traces("a trace does not say when its calls were made");
  }
  const Comparison& comparison = pair.comparison();
  const bool is_starvation = kind == FindingKind::starvation;
  const LaunchTimes times(
      comparison, is_starvation ? keeps_gpu_busy : [](const MatchedBurst&) { return true; });
  if (pair.after.census().blocking() == Blocking::yes) {
    return not_applicable("Launches block, so they have no cost apart from their work.");
  }
  if (times.bursts.empty()) {
    return bursts_with_launch_cost(comparison).empty()
               ? without_launch_cost(comparison)
               : not_applicable("The GPU is mostly idle even in BEFORE.");
  }
  const auto& [before, after] = times.launching;
  const double enough = pair.threshold() * comparison.match.total_span();
  Finding finding = within_noise("the cost of a launch", after / std::max(before, 1.0));
  if (after > launch_margin * before && (is_starvation ? times.felt : times.extra) > enough) {
    finding = found(is_starvation ? "Launches cost so much more that the GPU runs out of work."
                                  : "Launches, with the gaps between them, take the host longer.",
                    advice_for(kind, {}));
    finding.place = place_of(times.bursts);
    finding.program_cost = program_cost(comparison, times.felt);
  } else if (pair.covers_traces() && (after == before || launch_margin * after - before < enough)) {
    finding = ruled_out(fmt::format("Extra launch cost is under {} of the bursts' time.",
                                    share_text(pair.threshold())));
  }
  add_evidence(finding, cost_per_launch(comparison, times.bursts));
  return finding;
}

Finding with_times(Finding finding, const Paired& times) {
  finding.evidence = {evidence_of_two(program_time_metric, "ns", times.baseline, times.profiled)};
  return finding;
}

Finding without_times() {
  return beyond_two_traces("the traces do not time the same stretch of work");
}

}  // namespace

Finding judge_pair_kernel_time(const TracePair& pair) {
  const LoneKernels lone(pair);
  const auto& [before, after] = lone.times;
  const double enough = pair.threshold() * time_of(pair.before_kernels);
  if (before <= enough) {
    return not_applicable("Kernels that run alone make up little of the kernels' time.");
  }
  Finding finding = within_noise("the time of kernels that run alone", after / before);
  if (std::min(lone.certain_growth, after - before) > enough) {
    finding =
        found("Kernels that run alone take longer.", advice_for(FindingKind::kernel_time, {}));
    finding.place = lone.place;
    if (!tells_lone_kernels(pair.before) || !tells_lone_kernels(pair.after)) {
      finding = beyond_two_traces(
          "kernels take longer, but a trace does not say whether they ran alone or waited for "
          "others");
    }
  } else if (after - before < pair.threshold() * before / 2) {
    finding = ruled_out("Kernels that run alone take no longer.");
  }
  finding.evidence = {evidence_of_two("time in lone kernels", "ns", before, after)};
  return finding;
}

Finding judge_pair_launch_cost(const TracePair& pair) {
  return judge_launch_times(pair, FindingKind::launch_overhead);
}

Finding judge_pair_starvation(const TracePair& pair) {
  return judge_launch_times(pair, FindingKind::starvation);
}

Finding judge_slowdown(const std::optional<Paired>& times, double explained, double threshold) {
  if (!times || times->baseline <= 0) {
    return without_times();
  }
  const double ratio = times->profiled / times->baseline;
  Finding finding = within_noise("the time for the same work", ratio);
  if (ratio > std::max(span_margin, 1 + threshold) || std::min(ratio - 1, explained) > threshold) {
    finding = found(fmt::format("The same work takes {} instead of {}.",
                                duration_text(times->profiled), duration_text(times->baseline)),
                    "Do not take absolute times from AFTER.");
    finding.program_cost = ratio - 1;
  } else if (ratio == 1 || ratio * span_margin < 1) {
    finding = ruled_out("The same work takes no longer.");
  }
  return with_times(finding, *times);
}

Finding judge_speedup(const std::optional<Paired>& times, bool is_slower, bool gains_overlap) {
  if (!times || times->baseline <= 0) {
    return without_times();
  }
  const double ratio = times->profiled / times->baseline;
  Finding finding = within_noise("the time for the same work", ratio);
  if (ratio * span_margin < 1 || (gains_overlap && ratio < 1)) {
    finding = found(fmt::format("The same work takes only {} instead of {}.",
                                duration_text(times->profiled), duration_text(times->baseline)),
                    "Swap the two traces to see what slows BEFORE down.");
  } else if (ratio == 1 || is_slower) {
    finding = ruled_out("The same work is no quicker.");
  }
  return with_times(finding, *times);
}

}  // namespace cuperturb
