#include "analysis/checks/match/comparison.hpp"

#include <algorithm>

#include "analysis/checks/match/phases.hpp"
#include "analysis/stats/stopping.hpp"

namespace cuperturb {

namespace {

/// The time that a profiler takes to open and close its window is shown apart, like its start-up.
double pause_in(const Sample& run, Window span) {
  return run.collection ? static_cast<double>(run.collection->pause_in(span)) : 0;
}

double work_time(const Sample& run) {
  const Window work{run.gpu.first_submit, run.gpu.last_wait};
  return static_cast<double>(work.length()) - pause_in(run, work);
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

std::vector<Paired> times_of_clients(const Arms& arms) {
  std::vector<Paired> times;
  times.reserve(arms.pairs.size());
  for (const auto& [baseline, profiled] : arms.pairs) {
    times.push_back({*baseline->load_ns, *profiled->load_ns});
  }
  return times;
}

std::vector<Paired> times_by_progress(const Arms& arms) {
  std::vector<Paired> times;
  for (const RunPair& pair : arms.pairs) {
    const auto effort = effort_in(pair, Phase::whole);
    if (!effort || !shows_its_pace(*pair.baseline) || !shows_its_pace(*pair.profiled)) {
      continue;
    }
    const Nanoseconds began = pair.profiled->gpu.first_submit;
    const Window compared{began, began + static_cast<Nanoseconds>(effort->profiled.time)};
    add_time_of_work(
        times, pair,
        {effort->baseline.time, effort->profiled.time - pause_in(*pair.profiled, compared)});
  }
  return times;
}

}  // namespace

Comparison::Comparison(const Experiment& experiment, std::span<const Sample> runs,
                       std::size_t index)
    : profiler(experiment.profilers.at(index)),
      parameters(experiment.parameters),
      rule(rule_for(experiment)),
      arms(sort_into_arms(runs, index)),
      match(match_bursts(arms)),
      canary(weigh_canaries(arms)),
      blocked(find_blocked_calls(arms, canary.blocking)) {}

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
  return profiler.window.trigger != ProfilerWindow::Trigger::none &&
         std::any_of(arms.pairs.begin(), arms.pairs.end(),
                     [](const RunPair& pair) { return pair.profiled->is_partial; });
}

bool Comparison::has_stopped_runs() const {
  return !holds_in_all_pairs([](const Sample& run) { return run.ending != Ending::stopped; });
}

std::vector<Paired> Comparison::program_times() const {
  if (holds_in_all_pairs([](const Sample& run) { return run.load_ns.has_value(); })) {
    return times_of_clients(arms);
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

bool Comparison::witness_missed_launches() const {
  // Libraries launch a few kernels by private routes; those leave the picture intact.
  constexpr double tolerated = 1.02;
  return std::any_of(arms.references.begin(), arms.references.end(), [](const Sample* run) {
    const LaunchCounts& launches = run->gpu.kernel_launches;
    return static_cast<double>(launches.recorded) >
           tolerated * static_cast<double>(launches.witnessed);
  });
}

std::optional<std::string> Comparison::witness_gap() const {
  if (!holds_in_all_pairs([](const auto& run) { return run.presence == Presence::witnessed; })) {
    return "the witness could not be loaded into the program (it is static or setuid, or "
           "LD_PRELOAD was dropped), or its trace is gone";
  }
  if (!holds_in_all_pairs([](const auto& run) { return run.witness_complete; })) {
    return "the witness missed one of the program's processes or lost records";
  }
  if (!holds_in_all_pairs([](const auto& run) { return run.uses_cuda || !loads_driver(run); })) {
    return "the program loads the CUDA driver, but the witness saw no call to it; a library that "
           "is preloaded ahead of the witness can hide them";
  }
  if (witness_missed_launches()) {
    return "the witness missed launches that the recorder saw";
  }
  return std::nullopt;
}

}  // namespace cuperturb
