#include "analysis/checks/comparison.hpp"

#include <algorithm>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {

namespace {

/// The time that a profiler takes to open and close its window is shown apart, like its start-up.
double work_time(const Sample& run) {
  const Window work{run.gpu.first_submit, run.gpu.last_wait};
  return static_cast<double>(work.length()) - run.pause_in(work);
}

/// Opening and closing a window take unknown time, so both runs lose the submits around them.
void add_time_of_work(std::vector<Paired>& times, const RunPair& pair, Paired whole) {
  const std::optional<Paired> edges = time_at_window_edges(pair);
  if (edges && (edges->baseline == 0 || edges->baseline < whole.baseline)) {
    times.push_back({whole.baseline - edges->baseline, whole.profiled - edges->profiled});
  }
}

bool loads_driver(const Sample& run) {
  return run.loaded_versions.contains("driver.libcuda");
}

/// A host that only filled the queue and then waited to be stopped has shown no pace.
bool shows_its_pace(const Sample& run) {
  return run.ending != Ending::stopped || run.since_last_submit_ns < work_time(run);
}

std::vector<Paired> times_by_progress(const Arms& arms) {
  std::vector<Paired> times;
  for (const RunPair& pair : arms.pairs) {
    const auto effort = effort_in(pair, Phase::whole);
    if (!effort || !shows_its_pace(*pair.baseline) || !shows_its_pace(*pair.profiled)) {
      continue;
    }
    const auto without_pauses = [](const Sample& run, double time) {
      const Nanoseconds began = run.gpu.first_submit;
      return time - run.pause_in({began, began + static_cast<Nanoseconds>(time)});
    };
    add_time_of_work(times, pair,
                     {without_pauses(*pair.baseline, effort->baseline.time),
                      without_pauses(*pair.profiled, effort->profiled.time)});
  }
  return times;
}

/// A brief process without the witness is usually a static helper, such as ldconfig.
bool may_have_missed_gpu_work(const RunPair& pair) {
  const auto misses = [](const Processes& one, const Processes& other) {
    return one.unwitnessed > 0 && one.with_cuda < std::max(other.with_cuda, 1);
  };
  const Processes& baseline = pair.baseline->processes;
  return misses(baseline, pair.profiled->processes) || misses(pair.profiled->processes, baseline);
}

bool witness_missed_launches(const Sample* reference) {
  return static_cast<double>(reference->gpu.recorded_launches) >
         (1 + thresholds.unwitnessed_launches) *
             static_cast<double>(reference->gpu.witnessed_launches);
}

/// Bursts that match one by one prove the same work. Otherwise the mix of kernels must.
void match_traces(Comparison& comparison) {
  const Traced& before = comparison.before();
  const Traced& after = comparison.after();
  BurstMatch& match = comparison.match;
  const double enough = 1 - thresholds.unmatched_share;
  comparison.resolution = std::max(before.resolution, after.resolution);
  const bool bursts_match = comparison.resolution == Resolution::calls && match.covers_program;
  const double unseen =
      std::max(before.timed_share - before.coverage, after.timed_share - after.coverage);
  if (!bursts_match || unseen > thresholds.unmatched_share) {
    const bool lacks_work = comparison.resolution != Resolution::totals &&
                            (before.kernels.empty() || after.kernels.empty());
    comparison.other_work = lacks_work ? Message{} : difference_in_work(before, after);
  }
  if (!bursts_match) {
    const RunPair& pair = comparison.arms.pairs.front();
    match = comparison.resolution <= Resolution::gpu_times
                ? match_sums(pair.baseline->gpu, pair.profiled->gpu)
                : BurstMatch{{}, true};
  }
  match.covers_program = std::min(before.coverage, after.coverage) >= enough;
  // Steps of two traces are taken for the same only where all of their work is accounted for.
  comparison.step_units.covers_program &= std::min(before.timed_share, after.timed_share) >= enough;
}

}  // namespace

Comparison::Comparison(Arms sorted, std::unique_ptr<const NoiseModel> noise_model,
                       const Profiler* known_profiler, std::span<const Metric> printed)
    : arms(std::move(sorted)),
      noise(std::move(noise_model)),
      profiler(known_profiler),
      metrics(printed),
      steps(match_steps(arms, noise->threshold())),
      step_units(steps.as_bursts(arms)),
      match(match_bursts(arms)),
      canary(weigh_canaries(arms)),
      blocked(find_blocked_calls(arms, canary.blocking)) {
  if (!arms.pairs.empty() && arms.pairs.front().baseline->traced) {
    match_traces(*this);
    if (other_work || resolution != Resolution::calls) {
      steps = {};
      step_units = {};
    }
  }
  // A full queue lengthens each launch a little. Only a burst's first launches show their own cost.
  const bool fills_queue = std::ranges::any_of(match.bursts, [](const MatchedBurst& burst) {
    return burst.example->settled.count > 0 &&
           burst.queue_stayed_full(burst.rounds.front().profiled);
  });
  const bool bursts_tell_more =
      match.covers_program && !steps.has_window && (!step_units.covers_program || fills_queue);
  pace = steps.loops.empty() || bursts_tell_more ? match : step_units;
  // Bursts would average a window away that nobody announced. Where those of traces fall short,
  // kernels are missing, and steps lack them too.
  const bool steps_tell_more =
      match.covers_program ? match.bursts.empty() || steps.is_unannounced : !is_of_traces();
  if (step_units.covers_program && steps_tell_more) {
    match = step_units;
  }
}

std::vector<Paired> Comparison::paired(const std::function<double(const Sample&)>& figure) const {
  return transformed(arms.pairs, [&figure](const RunPair& pair) {
    return Paired{figure(*pair.baseline), figure(*pair.profiled)};
  });
}

bool Comparison::differs_in_gpu() const {
  return is_of_traces() && differ_in_gpu(before(), after());
}

bool Comparison::expects_window() const {
  return profiler != nullptr && profiler->window.trigger != ProfilerWindow::Trigger::none;
}

bool Comparison::holds_in_all_pairs(const std::function<bool(const Sample&)>& test) const {
  return std::all_of(arms.pairs.begin(), arms.pairs.end(), [&test](const RunPair& pair) {
    return test(*pair.baseline) && test(*pair.profiled);
  });
}

bool Comparison::timed_by_gpu_work() const {
  return !arms.pairs.empty() && !witness_gap() &&
         holds_in_all_pairs([](const Sample& run) { return !run.gpu.empty(); });
}

bool Comparison::has_window() const {
  return expects_window() &&
         std::any_of(arms.pairs.begin(), arms.pairs.end(),
                     [](const RunPair& pair) { return pair.profiled->is_partial; });
}

bool Comparison::has_stopped_runs() const {
  return !holds_in_all_pairs([](const Sample& run) { return run.ending != Ending::stopped; });
}

std::vector<Paired> Comparison::program_times() const {
  if (holds_in_all_pairs([](const Sample& run) { return run.load_ns.has_value(); })) {
    return paired([](const Sample& run) { return *run.load_ns; });
  }
  if (is_of_traces()) {
    return paired([](const Sample& trace) {
      const auto& totals = trace.traced->overlap_test;
      return totals ? totals->streamed_ns : trace.gpu.time_at_work();
    });
  }
  if (has_stopped_runs()) {
    return timed_by_gpu_work() ? times_by_progress(arms) : std::vector<Paired>{};
  }

  const bool by_work = timed_by_gpu_work();
  std::vector<Paired> times;
  for (const auto& [baseline, profiled] : arms.pairs) {
    if (by_work) {
      add_time_of_work(times, {baseline, profiled}, {work_time(*baseline), work_time(*profiled)});
    } else if (baseline->program_ns && profiled->program_ns) {
      times.push_back({*baseline->program_ns, *profiled->program_ns});
    }
  }
  return times;
}

std::vector<Paired> Comparison::settled_times() const {
  std::vector<Paired> times = program_times();
  if (steps.loops.empty() || (is_of_traces() && !step_units.covers_program) ||
      times.size() != arms.pairs.size() || arms.pairs.front().baseline->load_ns) {
    return times;
  }
  if (!is_of_traces() && !timed_by_gpu_work()) {
    times = paired([](const Sample& run) { return work_time(run); });
  }
  const bool is_whole = !has_stopped_runs();
  for (std::size_t round = 0; round < times.size(); ++round) {
    const StepPair& loop = steps.loops.front().rounds[round];
    const RunPair& pair = arms.pairs[round];
    // One may have been stopped a stage sooner.
    const std::size_t stages =
        std::min(pair.baseline->gpu.warm_ups.size(), pair.profiled->gpu.warm_ups.size());
    const auto time_outside = [&](const Sample& run, const Steps& own) {
      const Window end{is_whole ? run.gpu.end_of_work() : run.gpu.last_wait, run.gpu.last_wait};
      // One of the two may have settled a step or two sooner.
      const std::size_t sooner =
          std::max(loop.baseline->warm_up, loop.profiled->warm_up) - own.warm_up;
      return run.warm_up_time(stages) + static_cast<double>(end.length()) - run.pause_in(end) +
             static_cast<double>(sooner) * own.median_ns;
    };
    times[round].baseline -= time_outside(*pair.baseline, *loop.baseline);
    times[round].profiled -= time_outside(*pair.profiled, *loop.profiled);
  }
  return times;
}

Message Comparison::witness_gap() const {
  if (!holds_in_all_pairs([](const auto& run) { return run.presence == Presence::witnessed; })) {
    return Reason::witness_absent;
  }
  if (!holds_in_all_pairs([](const auto& run) { return run.witness_complete; }) ||
      std::ranges::any_of(arms.pairs, may_have_missed_gpu_work)) {
    return Reason::witness_incomplete;
  }
  if (!holds_in_all_pairs([](const auto& run) { return run.uses_cuda || !loads_driver(run); })) {
    return Reason::witness_bypassed;
  }
  return std::ranges::any_of(arms.references, witness_missed_launches)
             ? Reason::witness_missed_launches
             : Reason::none;
}

}  // namespace cuperturb
