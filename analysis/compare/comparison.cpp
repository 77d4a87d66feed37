#include "analysis/compare/comparison.hpp"

#include <algorithm>

#include "analysis/statistics/stopping.hpp"

namespace cuperturb {

Comparison::Comparison(const Experiment& experiment, std::span<const RunDigest> runs,
                       std::size_t index)
    : profiler(experiment.profilers.at(index)),
      parameters(experiment.parameters),
      rule(rule_for(experiment)),
      arms(sort_into_arms(runs, index)),
      match(match_bursts(arms)),
      canary(weigh_canaries(arms)),
      blocked(find_blocked_calls(arms, canary.blocking)) {}

bool Comparison::holds_in_all_pairs(const std::function<bool(const RunDigest&)>& test) const {
  return std::all_of(arms.pairs.begin(), arms.pairs.end(), [&test](const RunPair& pair) {
    return test(*pair.baseline) && test(*pair.profiled);
  });
}

bool Comparison::timed_by_gpu_work() const {
  return !arms.pairs.empty() && !witness_gap() &&
         holds_in_all_pairs([](const RunDigest& run) { return !run.gpu.empty(); });
}

std::vector<Paired> Comparison::program_times() const {
  const auto work_time = [](const RunDigest& run) {
    return static_cast<double>(run.gpu.last_wait - run.gpu.first_submit);
  };
  const bool by_work = timed_by_gpu_work();
  std::vector<Paired> times;
  for (const auto& [baseline, profiled] : arms.pairs) {
    if (baseline->load_ns && profiled->load_ns) {
      times.push_back({*baseline->load_ns, *profiled->load_ns});
    } else if (by_work) {
      times.push_back({work_time(*baseline), work_time(*profiled)});
    } else if (baseline->program_ns && profiled->program_ns) {
      times.push_back({*baseline->program_ns, *profiled->program_ns});
    }
  }
  return times;
}

bool Comparison::witness_missed_launches() const {
  // Libraries launch a few kernels by private routes; those leave the picture intact.
  constexpr double tolerated = 1.02;
  return std::any_of(arms.references.begin(), arms.references.end(), [](const RunDigest* run) {
    const LaunchCounts& launches = run->gpu.kernel_launches;
    return static_cast<double>(launches.recorded) >
           tolerated * static_cast<double>(launches.witnessed);
  });
}

std::optional<std::string> Comparison::witness_gap() const {
  if (!holds_in_all_pairs([](const auto& run) { return run.presence == Presence::witnessed; })) {
    return "the witness could not be loaded into the program (it is static or setuid, or "
           "LD_PRELOAD was dropped)";
  }
  if (!holds_in_all_pairs([](const auto& run) { return run.witness_complete; })) {
    return "the witness missed one of the program's processes or lost records";
  }
  if (witness_missed_launches()) {
    return "the witness missed launches that the recorder saw";
  }
  return std::nullopt;
}

}  // namespace cuperturb
