// Submitting costs so much more that the GPU runs dry.
#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/launch_cost.hpp"

namespace cuperturb {
namespace {

// A GPU that idles for most of a burst anyway cannot be starved by the profiler.
bool kept_gpu_at_work(const MatchedBurst& burst) {
  const auto reference = burst.mean_reference();
  return reference && reference->kernel_time + reference->copy_time >= burst.span / 2;
}

bool reference_shows(const Bursts& bursts, double threshold) {
  double all = 0;
  double unseen = 0;
  for (const MatchedBurst* burst : bursts) {
    all += burst->repeats * burst->span;
    unseen += burst->references.empty() ? burst->repeats * burst->span : 0;
  }
  return unseen <= threshold * all;
}

/// The queue held the host back, and hundreds of launches were still in it at the end.
bool queue_stayed_full(const MatchedBurst& burst, const HostTimes& times) {
  constexpr double queue_depth = 1000;
  constexpr double beyond_sampling_error = 1.05;
  const double launches = burst.example->launches / burst.example->count;
  return launches > queue_depth && times.submitting() > beyond_sampling_error * times.launching &&
         times.waiting > queue_depth / 2 * times.span / launches;
}

/// A longer wait at the end means a backlog, and a GPU with a backlog is not dry.
double time_starved(const MatchedBurst& burst, const BurstRound& round) {
  if (queue_stayed_full(burst, round.profiled)) {
    return 0;
  }
  const double extra = extra_launch_time(round);
  const double backlog = std::max(0.0, round.profiled.waiting - round.baseline.waiting);
  return extra <= 0 ? extra : std::max(0.0, std::min(extra, round.growth()) - backlog);
}

}  // namespace

Finding detect_starvation(const Comparison& comparison) {
  Bursts bursts = bursts_with_launch_cost(comparison);
  if (bursts.empty()) {
    return without_launch_cost(comparison);
  }
  const bool has_reference = reference_shows(bursts, comparison.rule.threshold);
  if (has_reference) {
    std::erase_if(bursts, [](const MatchedBurst* burst) { return !kept_gpu_at_work(*burst); });
  }
  if (bursts.empty()) {
    return not_applicable("The GPU is mostly idle even without the profiler.");
  }
  const Decision decision = decide_on_loss(comparison, bursts, time_starved);
  const Decision overhead = decide_on_loss(
      comparison, bursts, [](auto&, const BurstRound& round) { return extra_launch_time(round); });

  Finding finding = too_noisy("the bursts' time, through an idle GPU,", decision);
  if (decision.increase == Status::ruled_out) {
    finding = ruled_out("Slower launches do not leave the GPU without work.");
  } else if (!has_reference) {
    finding = lacking_evidence("no reference timeline shows how busy the GPU is",
                               "See the warnings, and run 'cuperturb doctor'.");
  } else if (decision.increase == Status::found && overhead.increase == Status::found) {
    finding = found("Launches cost so much more that the GPU runs out of work.",
                    advice_for(FindingKind::starvation, comparison.profiler));
    finding.place = place_of(bursts);
    finding.program_cost = program_cost(comparison, *decision.profiled - *decision.baseline);
  }
  if (finding.status != Status::ruled_out) {
    add_evidence(finding, cost_per_launch(comparison, bursts));
    add_evidence(finding, span_evidence(comparison, bursts));
  }
  return finding;
}

}  // namespace cuperturb
