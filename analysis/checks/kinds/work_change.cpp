// The program submits other work: other kernels, shapes or sizes, or other numbers of them.
#include <algorithm>
#include <cmath>

#include "analysis/checks/check.hpp"
#include "analysis/checks/match/same_loop.hpp"

namespace cuperturb {
namespace {

// A program that picks its work by a coin toss splits by arm less than once in 100 experiments.
constexpr std::size_t rounds_beyond_chance = 4;
// By chance, five runs of one arm all exceed five of the other once in 126 times.
constexpr std::size_t rounds_to_lie_apart = 5;

struct Difference {
  const Place* place = nullptr;  ///< Null if both did the same.
  Paired times{};
};

/// The piece of work whose count differs most.
template <typename Work, typename Count>
Difference greatest_difference(const Work& one, const Work& other, Count count_of) {
  const auto times_in = [&count_of](const Work& work, Signature piece) {
    const auto found = work.find(piece);
    return found == work.end() ? 0 : static_cast<double>(count_of(found->second));
  };
  Difference greatest;
  for (const Work* work : {&other, &one}) {
    for (const auto& [signature, piece] : *work) {
      const Paired times{times_in(one, signature), times_in(other, signature)};
      if (std::abs(times.profiled - times.baseline) >
          std::abs(greatest.times.profiled - greatest.times.baseline)) {
        greatest = {&piece.place, times};
      }
    }
  }
  return greatest;
}

Difference greatest_difference(const Sample& one, const Sample& other) {
  return one.traced && other.traced
             ? greatest_difference(one.traced->kernels, other.traced->kernels,
                                   [](const KernelTimes& kernel) { return kernel.on_gpu.count; })
             : greatest_difference(one.gpu.submitted, other.gpu.submitted,
                                   [](const SubmittedWork& work) { return work.times; });
}

/// As where a loop runs for a set time, and its count varies a little even without the profiler.
bool amounts_lie_apart(const Comparison& comparison) {
  const std::vector<Paired> launches =
      comparison.paired([](const Sample& run) { return static_cast<double>(run.gpu.launches); });
  const auto baseline = std::ranges::minmax(launches, {}, &Paired::baseline);
  const auto profiled = std::ranges::minmax(launches, {}, &Paired::profiled);
  const double margin = 1 + comparison.threshold();
  return launches.size() >= rounds_to_lie_apart &&
         (profiled.min.profiled > margin * baseline.max.baseline ||
          baseline.min.baseline > margin * profiled.max.profiled);
}

bool do_the_same(const Steps* one, const Steps* other) {
  return one->count == other->count && one->content == other->content;
}

bool has_same_side_loops(const RunPair& pair) {
  const GpuWork& baseline = pair.baseline->gpu;
  const GpuWork& profiled = pair.profiled->gpu;
  return (baseline.side_loops.empty() && profiled.side_loops.empty()) ||
         std::ranges::is_permutation(loops_of_all_processes(baseline),
                                     loops_of_all_processes(profiled), do_the_same);
}

/// Warm-up differs from run to run where kernels are picked by their timing.
bool steps_are_the_same(const Comparison& comparison) {
  return comparison.step_units.covers_program && !comparison.is_of_traces() &&
         std::ranges::all_of(comparison.arms.pairs, has_same_side_loops) &&
         std::ranges::all_of(comparison.steps.loops, [](const MatchedLoop& loop) {
           return std::ranges::all_of(loop.rounds, [](const StepPair& pair) {
             return do_the_same(pair.baseline, pair.profiled);
           });
         });
}

/// The reason gets the two counts of the piece that differs most.
Verdict with_difference(const Comparison& comparison, Status status, Reason reason) {
  const RunPair& pair = comparison.arms.pairs.front();
  const auto [place, times] = greatest_difference(*pair.baseline, *pair.profiled);
  Verdict verdict{status, {reason, times.profiled, times.baseline}};
  verdict.place = place != nullptr ? *place : Place{};
  verdict.evidence = {{.metric = comparison.is_of_traces() ? "times run" : "times submitted",
                       .unit = "count",
                       .baseline = times.baseline,
                       .profiled = times.profiled,
                       .rounds = static_cast<int>(comparison.arms.pairs.size()),
                       .source = "witness"}};
  return verdict;
}

/// One run ended by itself, well short of where the other had come when it was stopped.
bool ends_early(const RunPair& pair, double threshold) {
  const auto falls_short = [threshold](const Sample& ended, const Sample& stopped) {
    return ended.ending == Ending::exited && stopped.ending == Ending::stopped &&
           static_cast<double>(ended.gpu.launches) * (1 + threshold) <
               static_cast<double>(stopped.gpu.launches);
  };
  return falls_short(*pair.profiled, *pair.baseline) || falls_short(*pair.baseline, *pair.profiled);
}

/// Work that differed in `changed` of the pairs, and never among the baselines.
Verdict judge_changed_pairs(const Comparison& comparison, std::size_t changed, Reason found_as) {
  const std::size_t pairs = comparison.arms.pairs.size();
  if (changed == pairs && changed >= rounds_beyond_chance) {
    return with_difference(comparison, Status::found, found_as);
  }
  return {.reason = {Reason::work_differs_at_times, changed, pairs},
          .needs_more_rounds = changed == pairs};
}

Verdict judge_work_change(const Comparison& comparison) {
  const std::vector<RunPair>& pairs = comparison.arms.pairs;
  if (comparison.has_stopped_runs()) {
    if (const auto early = std::ranges::count_if(
            pairs, [&](const RunPair& pair) { return ends_early(pair, comparison.threshold()); })) {
      return judge_changed_pairs(comparison, early, Reason::other_amount_of_work);
    }
    const bool agree = std::ranges::all_of(pairs, [](const RunPair& pair) {
      return pair.baseline->gpu.progress.agrees_with(pair.profiled->gpu.progress);
    });
    return agree ? ruled_out(Reason::same_work_so_far) : lacking_evidence(Reason::stopped_apart);
  }
  const auto differing = [&pairs](const Sample* RunPair::*arm) -> std::size_t {
    return std::ranges::count_if(pairs, [&](const RunPair& pair) {
      return greatest_difference(*pairs.front().baseline, *(pair.*arm)).place != nullptr;
    });
  };
  if (differing(&RunPair::profiled) > 0 && steps_are_the_same(comparison)) {
    return ruled_out(Reason::same_steps);
  }
  if (differing(&RunPair::baseline) > 0) {
    return amounts_lie_apart(comparison)
               ? with_difference(comparison, Status::found, Reason::other_amount_of_work)
               : lacking_evidence(Reason::work_varies);
  }
  const std::size_t changed = differing(&RunPair::profiled);
  if (changed == 0) {
    return ruled_out(comparison.is_of_traces() ? Reason::same_kernel_counts : Reason::described);
  }
  if (comparison.is_of_traces()) {
    return with_difference(comparison, Status::inconclusive, Reason::covers_more);
  }
  return judge_changed_pairs(comparison, changed, Reason::described);
}

}  // namespace

constexpr Check work_change_check{
    .kind = FindingKind::work_change,
    .judge = judge_work_change,
    .needs = Needs::gpu_work,
    .works_on = on_lengths,
    .wording = {
        .deed = "changes what is launched",
        .state = "other work is launched",
        .letter = 'W',
        .found = "The program submits other work: the same in every baseline run, and different in "
                 "every profiled one. One piece is submitted {:n time} instead of {}.",
        .ruled_out = "Every run submits the same kernels, shapes and transfers.",
        .advice = "The profile shows other work than the real run. Look for choices made by timing "
                  "(autotuning, loops with a time limit), and pin them."}};

}  // namespace cuperturb
