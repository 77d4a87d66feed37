// The pieces that detectors build their findings from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/checks/match/comparison.hpp"

namespace cuperturb {

Finding found(std::string summary, std::string advice);
Finding ruled_out(std::string summary);
Finding not_applicable(std::string summary);
/// Inconclusive, and more rounds would not help. `reason` continues "Cannot tell: ".
Finding lacking_evidence(const std::string& reason, std::string advice);
/// Inconclusive because the interval of `subject` is too wide.
Finding too_noisy(const std::string& subject, const Decision& decision);

Evidence evidence_from(const Decision& decision, std::string metric, std::string unit,
                       std::string source);
void add_evidence(Finding& finding, const std::optional<Evidence>& evidence);
/// "3.93× (3.90 to 3.96)"
std::string change_text(const Decision& decision);

using Bursts = std::vector<const MatchedBurst*>;
using BurstFigure = std::function<double(const MatchedBurst&, const BurstRound&)>;

/// Whether every profiled run shows each of `bursts` on the GPU.
[[nodiscard]] bool have_own_timeline(const Bursts& bursts);

/// For each round, both figures summed over every repeat of `bursts`.
std::vector<Paired> sum_by_round(const Bursts& bursts, const BurstFigure& baseline,
                                 const BurstFigure& profiled);

/// Decides on the baseline span of `bursts` against that span plus the time `lost` in them.
Decision decide_on_loss(const Comparison& comparison, const Bursts& bursts,
                        const BurstFigure& lost);

/// The mean span of one of `bursts` in both arms.
Evidence span_evidence(const Comparison& comparison, const Bursts& bursts);

/// Whether the reference runs show nearly all of the matched bursts on the GPU.
[[nodiscard]] bool reference_covers_bursts(const Comparison& comparison);
/// The verdict on a check that needs them, where they do not.
Finding without_reference(const Comparison& comparison);

/// The one of `bursts` that adds most to the program's time. There must be one.
const MatchedBurst& most_grown(const Bursts& bursts);
Place place_of(const Bursts& bursts);

/// `lost_ns` as a share of the program's time in the baseline.
std::optional<double> program_cost(const Comparison& comparison, double lost_ns);

}  // namespace cuperturb
