#include "analysis/checks/match/step_match.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/checks/match/same_loop.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

using LoopFinder = std::function<const Steps*(const Sample&)>;

/// Without probes, the host is as steady as the runs that had no profiler agree.
std::optional<StepNoise> steadiness_by_repeats(const Arms& arms, const LoopFinder& loop_in) {
  std::vector<double> levels;
  for (const Sample* run : arms.unprofiled) {
    if (const Steps* same = loop_in(*run)) {
      levels.push_back(std::log(same->median_ns));
    }
  }
  if (levels.size() < 2) {
    return std::nullopt;
  }
  const double range = std::ranges::max(levels) - std::ranges::min(levels);
  return StepNoise{0, range, range, Steadiness::repeated};
}

BurstGroup example_of(const Sample& run, const Steps& loop) {
  const StepSums sums = loop.sums_in(loop.settled());
  BurstGroup example;
  example.count = 1;
  example.launches = sums.launches() / sums.steps;
  example.launches_kernels = sums.effort.kernel_launches > 0;
  example.place = loop.place;
  example.lanes = loop.lanes;
  for (const auto& [key, group] : run.gpu.bursts) {
    if (group.settled.count > 0) {
      example.work.insert(group.work.begin(), group.work.end());
      example.records_events |= group.records_events;
      example.has_a_thread_for_each_stream |= group.has_a_thread_for_each_stream;
    }
  }
  return example;
}

std::optional<MatchedLoop> match_loop(const Arms& arms, const Steps& steps,
                                      const LoopFinder& loop_in) {
  MatchedLoop loop{.rounds = {}, .example = example_of(*arms.pairs.front().baseline, steps)};
  const std::optional<StepNoise> by_repeats = steadiness_by_repeats(arms, loop_in);
  for (const RunPair& runs : arms.pairs) {
    StepPair pair{loop_in(*runs.baseline), loop_in(*runs.profiled)};
    if (pair.baseline == nullptr || pair.profiled == nullptr) {
      return std::nullopt;
    }
    const StepRange common = pair.baseline->settled().within(pair.profiled->settled());
    pair.judged = pair.profiled->in_window.value_or(common).within(common);
    pair.before = pair.profiled->before.within(common);
    pair.after = pair.profiled->after.within(common);
    pair.without_probes = by_repeats;
    if (pair.baseline->blocks_in(pair.judged).empty() ||
        pair.profiled->blocks_in(pair.judged).empty()) {
      return std::nullopt;
    }
    loop.rounds.push_back(pair);
  }
  loop.profiled_example = example_of(*arms.pairs.back().profiled, *loop.rounds.back().profiled);
  for (const Sample* reference : arms.references) {
    const Steps* const same = loop_in(*reference);
    if (same != nullptr && same->sums_in(same->settled()).mean_gpu()) {
      loop.references.push_back(same);
      loop.reference_example = example_of(*reference, *same);
    }
  }
  return loop;
}

double slowdown_of(const MatchedLoop& loop) {
  return median_of(loop.rounds, [](const StepPair& pair) {
    return ratio_in(*pair.baseline, *pair.profiled, pair.judged);
  });
}

/// Of the other processes' loops, the one that slows down most, if by a factor above `most`.
std::optional<MatchedLoop> worst_side_loop(const Arms& arms, const MatchedLoop& main, double most) {
  const GpuWork& first = arms.pairs.front().baseline->gpu;
  if (first.side_loops.empty()) {
    return std::nullopt;
  }
  std::optional<MatchedLoop> worst;
  for (const Steps* steps : loops_of_all_processes(first)) {
    const auto loop_in = [&](const Sample& run) { return same_worker_in(run.gpu, *steps, first); };
    auto loop = match_loop(arms, *steps, loop_in);
    if (!loop) {
      continue;
    }
    const StepPair& pair = loop->rounds.front();
    const bool matters = pair.profiled->settled_ns() >=
                         thresholds.minor_loop * main.rounds.front().profiled->settled_ns();
    // Of equal workers, the slowest under the profiler may have been the busiest without it.
    const bool is_of_a_side = std::ranges::any_of(loop->rounds, [](const StepPair& each) {
      return each.baseline->is_side_loop || each.profiled->is_side_loop;
    });
    if (matters && is_of_a_side && slowdown_of(*loop) > most) {
      most = slowdown_of(*loop);
      worst = std::move(loop);
      worst->is_masked = true;
    }
  }
  return worst;
}

/// The main loop stands for those beside it, but not for one that slows down by more than it does.
void find_masked_loops(std::vector<MatchedLoop>& loops, const Arms& arms, double threshold) {
  const auto time_of = [](const MatchedLoop& loop) {
    const Steps& steps = *loop.rounds.front().baseline;
    return Window{steps.settled_at, steps.ended_at};
  };
  const MatchedLoop& main = loops.front();
  const double usual = (1 + threshold) * std::max(1.0, slowdown_of(main));
  for (MatchedLoop& loop : loops) {
    loop.is_masked = time_of(loop).shared_with(time_of(main)) > 0 && slowdown_of(loop) > usual;
  }
  if (auto side = worst_side_loop(arms, main, usual)) {
    loops.push_back(std::move(*side));
  }
}

HostTimes mean_step(const StepSums& sums) {
  HostTimes mean;
  mean.add(sums.host, 1 / sums.steps);
  return mean;
}

}  // namespace

double ratio_in(const Steps& baseline, const Steps& profiled, StepRange range) {
  return profiled.sums_in(range).step_ns() / baseline.sums_in(range).step_ns();
}

StepNoise StepPair::noise_in(StepRange range) const {
  StepNoise noise = noise_between(*baseline, *profiled, range);
  if (noise.steadiness == Steadiness::unknown && without_probes) {
    noise = {noise.error, without_probes->host_slower, without_probes->host_faster,
             without_probes->steadiness};
  }
  const bool has_control = range.from >= before.to && !baseline->blocks_in(before).empty() &&
                           !profiled->blocks_in(before).empty();
  return has_control ? noise_beside_control(noise, *baseline, *profiled, range, before) : noise;
}

BurstMatch StepMatch::as_bursts(const Arms& arms) const {
  BurstMatch match;
  double in_loops = 0;
  for (const MatchedLoop& loop : loops) {
    MatchedBurst& step = match.bursts.emplace_back(
        MatchedBurst{&loop.example, loop.references.empty() ? nullptr : &loop.reference_example,
                     &loop.profiled_example});
    step.is_a_step = true;
    for (const StepPair& pair : loop.rounds) {
      const StepSums profiled = pair.profiled->sums_in(pair.judged);
      step.rounds.push_back({mean_step(pair.baseline->sums_in(pair.judged)),
                             mean_step(profiled),
                             {},
                             pair.noise_in(pair.judged)});
      step.rounds.back().set_profiled_gpu(profiled.mean_gpu(),
                                          arms.pairs.front().profiled->traced.has_value());
      step.repeats += profiled.steps / static_cast<double>(loop.rounds.size());
    }
    step.span = median_of(step.rounds, [](const BurstRound& round) { return round.baseline.span; });
    for (const Steps* reference : loop.references) {
      const auto same = reference->sums_in(loop.rounds.front().judged).mean_gpu();
      step.references.push_back(same ? *same
                                     : reference->sums_in(reference->settled()).mean_gpu().value());
    }
    const Steps& first = *loop.rounds.front().baseline;
    if (!loop.is_masked) {
      in_loops +=
          first.sums_in(first.settled()).step_ns() * static_cast<double>(first.settled().size());
    }
  }
  match.covers_program =
      !loops.empty() && in_loops >= (1 - thresholds.unmatched_share) *
                                        arms.pairs.front().baseline->gpu.settled_time();
  return match;
}

StepMatch match_steps(const Arms& arms, double threshold) {
  StepMatch match;
  // Where processes no longer work at the same time, a stage's number means another program.
  const auto has_other_stages = [](const RunPair& pair) {
    return pair.baseline->gpu.stages != pair.profiled->gpu.stages &&
           pair.baseline->ending != Ending::stopped && pair.profiled->ending != Ending::stopped;
  };
  if (arms.pairs.empty() || std::ranges::any_of(arms.pairs, has_other_stages)) {
    return match;
  }
  const GpuWork& first = arms.pairs.front().baseline->gpu;
  for (const Steps& steps : first.loops) {
    // Otherwise the busiest process is preferred, since a script's profiler records that one.
    const bool by_rank = has_unequal_twin(steps, first, threshold);
    auto loop = match_loop(arms, steps, [&](const Sample& run) {
      return by_rank ? same_worker_in(run.gpu, steps, first) : same_loop_in(run.gpu, steps);
    });
    if (!loop) {
      continue;
    }
    const bool is_announced = loop->rounds.front().profiled->in_window.has_value();
    match.is_unannounced |=
        !is_announced && match.loops.empty() && narrow_to_unannounced_window(*loop, arms);
    match.has_window |= is_announced || match.is_unannounced;
    match.loops.push_back(std::move(*loop));
  }
  if (!match.loops.empty()) {
    find_masked_loops(match.loops, arms, threshold);
  }
  return match;
}

}  // namespace cuperturb
