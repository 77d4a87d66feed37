#include "tool/experiment/schedule.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "analysis/model/names.hpp"
#include "analysis/study/secrets.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {
namespace {

constexpr int rounds_with_a_bare_run = 3;
constexpr int rounds_with_explaining_runs = 2;

}  // namespace

std::vector<Arm> timed_arms(const Experiment& experiment, const std::vector<std::size_t>& profilers,
                            int round) {
  const Parameters& parameters = experiment.parameters;
  std::vector<Arm> arms{{Role::baseline}};
  for (const std::size_t profiler : profilers) {
    arms.push_back({Role::profiled, profiler});
  }
  if (round <= rounds_with_a_bare_run && parameters.runs != 1 && !experiment.is_job &&
      !experiment.tries_drivers() && can_run_bare(experiment)) {
    arms.push_back({Role::bare});
  }
  // Kernels are compared between drivers, so each round must time them.
  if (experiment.tries_drivers() && !experiment.is_job &&
      std::filesystem::exists(installation::recorder()) &&
      std::ranges::none_of(profilers, [&experiment](std::size_t profiler) {
        return experiment.profilers[profiler].is_like_a_reference();
      })) {
    arms.push_back({Role::reference});
  }
  std::seed_seq seed{parameters.seed, parameters.seed >> 32U, static_cast<std::uint64_t>(round)};
  // The very first run is always unprofiled: it shows that the program works, and how long it
  // takes.
  const bool baseline_leads = round == 1 && parameters.warmup == 0;
  std::shuffle(arms.begin() + (baseline_leads ? 1 : 0), arms.end(), std::mt19937_64(seed));
  return arms;
}

std::vector<Arm> explaining_arms(const std::vector<std::size_t>& profilers, int round) {
  if (round > rounds_with_explaining_runs) {
    return {};
  }
  std::vector<Arm> arms{{Role::reference}, {Role::canary}};
  for (const std::size_t profiler : profilers) {
    arms.push_back({Role::canary, profiler});
  }
  return arms;
}

bool can_run_bare(const Experiment& experiment) {
  return experiment.witnessed && !experiment.hooks.steps;
}

bool probes_in_passing(const Experiment& experiment, const Arm& arm) {
  if (arm.role == Role::warmup) {
    return experiment.runs.empty() && experiment.parameters.slow_warmup_counts;
  }
  // ncu counts the canary's launches too, so probes would use its window up.
  const bool counts_launches =
      arm.profiler &&
      experiment.profilers.at(*arm.profiler).window.trigger == ProfilerWindow::Trigger::launches;
  // Later rounds go without, which shows that a failure is not the canary's doing.
  return (arm.role == Role::baseline || arm.role == Role::profiled) && !counts_launches &&
         experiment.finished_rounds == 0 && experiment.probes_in_passing;
}

std::vector<std::size_t> all_profilers(const Experiment& experiment) {
  std::vector<std::size_t> indices(experiment.profilers.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::string arm_text(const Experiment& experiment, const Arm& arm) {
  if (!arm.profiler) {
    return role_names.of(arm.role);
  }
  const std::string profiler = masked(experiment.profilers.at(*arm.profiler).name);
  return arm.role == Role::canary ? "canary under " + profiler : profiler;
}

}  // namespace cuperturb
