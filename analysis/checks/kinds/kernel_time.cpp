// Kernels that never overlapped anything take longer too.
#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

constexpr const char* lone_kernels_metric = "time in lone kernels";

Loss loss_in_kernels(const Comparison& comparison, const MatchedBurst& burst,
                     const BurstRound& round) {
  const GpuTimes reference = burst.mean_reference().value_or(GpuTimes{});
  if (burst.has_own_timeline()) {
    // A step's kernels vary in number with the threads' order. Modes differ in timing their ends.
    const GpuTimes& own = *round.profiled_gpu;
    const double each = (own.kernel_time - own.communication) / std::max(own.kernels, 1.0) -
                        thresholds.kernel_overhead;
    const double longer =
        std::min(round.growth(), each * reference.kernels + reference.communication -
                                     BaselineOverlap(burst).kernel_busy);
    return {longer, longer};
  }
  // A call that blocks hides whether the time goes into the kernel or around it, and communication
  // lasts as long as the slowest peer takes.
  if (reference.communication > 0 || comparison.blocked.blocks_anything_in(*burst.example) ||
      comparison.blocked.may_block_in(*burst.example)) {
    return {0, round.growth()};
  }
  const double around = thresholds.wait_allowance * std::min(1.0, round.baseline.waits) +
                        thresholds.gap_allowance * reference.kernels;
  const double longer = std::min(round.growth(), round.profiled.waiting - round.baseline.waiting);
  // Faster rounds keep their sign, so that noise cancels.
  return {longer - std::clamp(longer, -around, around), round.growth()};
}

Evidence kernel_time_evidence(const Comparison& comparison, const Bursts& bursts) {
  const auto times = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).kernel_busy; },
      [&](auto& burst, auto& round) {
        return BaselineOverlap(burst).kernel_busy +
               loss_in_kernels(comparison, burst, round).certain;
      });
  return against_reference(evidence_from(comparison.decide(times), lone_kernels_metric, "ns",
                                         have_own_timeline(bursts) ? "recorder" : "inferred"));
}

/// The profiler's own trace cannot say how long its kernels take without it.
Verdict judge_kernels_without_reference(const Comparison& comparison) {
  Verdict by_growth = without_reference(comparison);
  if (by_growth.status == Status::ruled_out) {
    return by_growth;
  }
  const Bursts bursts = all_bursts(comparison.pace);
  const Decision waiting = decide_on_loss(
      comparison, bursts,
      [](auto&, const BurstRound& round) {
        return std::max(0.0, round.profiled.waiting - round.baseline.waiting);
      },
      Quantity::overlap);
  if (waiting.increase != Status::ruled_out) {
    return by_growth;
  }
  const bool may_set_pace = std::ranges::any_of(bursts, [](const MatchedBurst* burst) {
    return burst->gpu_at_work().value_or(burst->span) >= thresholds.pacing_kernels * burst->span;
  });
  return may_set_pace ? lacking_evidence(Reason::no_reference_for_kernels)
                      : not_applicable(Reason::few_lone_kernels);
}

/// Where the baseline has no timeline, a kernel is slower only as far as the program feels it.
Verdict judge_by_bursts(const Comparison& comparison) {
  const BurstMatch& match = comparison.pace;
  const Bursts bursts = bursts_that(match, [&comparison](const MatchedBurst& burst) {
    const BaselineOverlap baseline(burst);
    const double enough = comparison.threshold() * burst.span;
    return burst.has_own_timeline()
               ? baseline.kernel_busy >= enough && baseline.hidden_kernel_time() < enough
               : baseline.kernel_busy >= thresholds.pacing_kernels * burst.span &&
                     baseline.hidden_kernel_time() + baseline.hidden_copy_time < enough;
  });
  const auto decide_on = [&](double Loss::*bound) {
    return decide_on_loss(comparison, bursts, [&](auto& burst, auto& round) {
      return loss_in_kernels(comparison, burst, round).*bound;
    });
  };
  const Decision certain = decide_on(&Loss::certain);
  const Decision possible = decide_on(&Loss::possible);
  const bool matters = span_of(bursts) > comparison.threshold() * span_of(all_bursts(match));
  if (matters && certain.increase == Status::found) {
    Verdict verdict = found();
    locate(verdict, comparison, bursts, certain);
    add_evidence(verdict, kernel_time_evidence(comparison, bursts));
    add_evidence(verdict, span_evidence(comparison, bursts));
    return verdict;
  }
  if (!reference_covers(comparison, all_bursts(match))) {
    return judge_kernels_without_reference(comparison);
  }
  if (!matters) {
    return not_applicable(Reason::few_lone_kernels);
  }
  if (possible.increase == Status::ruled_out) {
    return ruled_out();
  }
  return is_unexplained(certain, possible, comparison.threshold())
             ? lacking_evidence(Reason::in_or_between_kernels)
             : too_noisy(Reason::time_of_lone_kernels, possible);
}

/// Each kernel that runs alone in both traces, as often as the first runs it.
Verdict judge_by_kernels(const Comparison& comparison) {
  Paired times;
  double certain = 0;
  std::pair<double, const Place*> worst{0, nullptr};
  for (const auto& [signature, before] : comparison.before().kernels) {
    const auto same = comparison.after().kernels.find(signature);
    if (same == comparison.after().kernels.end() || !before.runs_alone ||
        !same->second.runs_alone) {
      continue;
    }
    const KernelTimes& after = same->second;
    const double mean = before.on_gpu.mean_ns();
    times.baseline += before.on_gpu.ns;
    times.profiled += before.on_gpu.count * after.on_gpu.mean_ns();
    // Both must grow, or a few long runs would speak for all.
    const double longer =
        std::min(after.on_gpu.mean_ns() - mean, after.median_ns - before.median_ns);
    const Paired one{mean, mean + longer - thresholds.tracer_allowance};
    if (comparison.decide({&one, 1}, Quantity::kernel_time).increase == Status::found) {
      certain += before.on_gpu.count * longer;
      worst = before.on_gpu.count * longer > worst.first
                  ? std::pair(before.on_gpu.count * longer, &before.place)
                  : worst;
    }
  }
  const double enough = comparison.threshold() * comparison.before().all_kernels().ns;
  if (times.baseline <= enough) {
    return not_applicable(Reason::little_lone_kernel_time);
  }
  const Decision decision = comparison.decide({&times, 1}, Quantity::kernel_time);
  Verdict verdict = too_noisy(Reason::time_of_lone_kernels, decision);
  if (worst.second != nullptr && std::min(certain, times.profiled - times.baseline) > enough) {
    verdict = comparison.before().tells_lone_kernels && comparison.after().tells_lone_kernels
                  ? found()
                  : lacking_evidence(Reason::company_unknown);
    verdict.place = verdict.status == Status::found ? *worst.second : Place{};
  } else if (decision.increase == Status::ruled_out) {
    verdict = ruled_out();
  }
  add_evidence(verdict, evidence_from(decision, lone_kernels_metric, "ns", "recorder"));
  return verdict;
}

Verdict judge_kernel_time(const Comparison& comparison) {
  return comparison.is_of_traces() ? judge_by_kernels(comparison) : judge_by_bursts(comparison);
}

}  // namespace

constexpr Check kernel_time_check{
    .kind = FindingKind::kernel_time,
    .judge = judge_kernel_time,
    .needs = Needs::matched_pace,
    .works_on = on_lengths,
    .rests_on_times = true,
    .wording = {.deed = "makes kernels take longer",
                .state = "kernels take longer",
                .letter = 'k',
                .found = "Kernels that run alone take longer.",
                .ruled_out = "Kernels that run alone take no longer.",
                .advice =
                    "Do not take kernel durations from this profile. Turn off instrumentation, "
                    "counters and clock control, or time the kernels with a tracer."}};

}  // namespace cuperturb
