#include "analysis/checks/match/canary.hpp"

#include "analysis/checks/verdicts.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

void tally(const Runs& runs, std::size_t CanaryCheck::*probes, std::size_t CanaryCheck::*failures,
           CanaryEvidence& evidence) {
  const auto count = [&](CanaryCheck& check, bool failed) {
    check.*probes += 1;
    check.*failures += failed ? 1 : 0;
  };
  for (const Sample* run : runs) {
    for (const CanaryProbe& probe : run->canary_probes) {
      if (probe.outcome == format::CanaryOutcome::error) {
        continue;
      }
      const bool is_plain = probe.pattern == format::CanaryPattern::plain;
      count(is_plain ? evidence.plain : evidence.with_event,
            probe.outcome == format::CanaryOutcome::serialized);
      count(evidence.blocking, probe.launch_blocked);
    }
  }
}

}  // namespace

bool CanaryCheck::newly_fails() const {
  return repeats(baseline_probes - baseline_failures, baseline_probes) &&
         2 * baseline_failures < baseline_probes && repeats(profiled_failures, profiled_probes);
}

bool CanaryCheck::clears_profiler() const {
  return profiled_probes > 0 &&
         (profiled_failures == 0 || (baseline_probes > 0 && baseline_failures == baseline_probes));
}

std::optional<Evidence> canary_evidence(const CanaryCheck& check, const char* metric) {
  if (check.baseline_probes == 0 || check.profiled_probes == 0) {
    return std::nullopt;
  }
  const auto both = [](std::size_t baseline, std::size_t profiled) {
    return Paired{static_cast<double>(baseline), static_cast<double>(profiled)};
  };
  return tally_evidence(metric, "share", both(check.baseline_failures, check.profiled_failures),
                        both(check.baseline_probes, check.profiled_probes), "canary");
}

CanaryEvidence weigh_canaries(const Arms& arms) {
  CanaryEvidence evidence;
  for (const Runs* runs : {&arms.baseline_canaries, &arms.baselines}) {
    tally(*runs, &CanaryCheck::baseline_probes, &CanaryCheck::baseline_failures, evidence);
  }
  for (const Runs* runs : {&arms.profiled_canaries, &arms.attempts}) {
    tally(*runs, &CanaryCheck::profiled_probes, &CanaryCheck::profiled_failures, evidence);
  }
  return evidence;
}

}  // namespace cuperturb
