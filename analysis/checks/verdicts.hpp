// The pieces that checks build their verdicts from.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/model/verdict.hpp"

namespace cuperturb {

/// By default these two take the sentence of the check's descriptor.
inline Verdict found(Message reason = Reason::described) {
  return {Status::found, std::move(reason)};
}
inline Verdict ruled_out(Message reason = Reason::described) {
  return {Status::ruled_out, std::move(reason)};
}
inline Verdict not_applicable(Message reason) {
  return {Status::not_applicable, std::move(reason)};
}
/// Inconclusive, and more rounds would not help.
inline Verdict lacking_evidence(Message reason) {
  return {Status::inconclusive, std::move(reason)};
}
/// Inconclusive, but they would.
inline Verdict lacking_rounds(Message reason) {
  return {.reason = std::move(reason), .needs_more_rounds = true};
}
/// The same because the interval of `subject` is too wide.
Verdict too_noisy(Message subject, const Decision& decision);
/// Inconclusive after all, with the evidence kept.
inline Verdict withheld(const Verdict& verdict, Message reason) {
  return {.reason = std::move(reason), .evidence = verdict.evidence};
}

Evidence evidence_from(const Decision& decision, std::string metric, std::string unit,
                       std::string source);
/// How often something happened, of how many times, in each arm.
Evidence tally_evidence(std::string metric, std::string unit, Paired hits, Paired times,
                        std::string source);
void add_evidence(Verdict& verdict, const std::optional<Evidence>& evidence);

using Bursts = std::vector<const MatchedBurst*>;
using BurstFigure = std::function<double(const MatchedBurst&, const BurstRound&)>;

Bursts bursts_that(const BurstMatch& match, const std::function<bool(const MatchedBurst&)>& test);
inline Bursts all_bursts(const BurstMatch& match) {
  return bursts_that(match, [](auto&) { return true; });
}
inline double growth_of(const MatchedBurst& /*burst*/, const BurstRound& round) {
  return round.growth();
}
/// Their time in one baseline run.
double span_of(const Bursts& bursts);

/// Whether every profiled run shows each of `bursts` on the GPU.
[[nodiscard]] bool have_own_timeline(const Bursts& bursts);

/// For each round, both figures summed over every repeat of `bursts`.
std::vector<Paired> sum_by_round(const Bursts& bursts, const BurstFigure& baseline,
                                 const BurstFigure& profiled);

/// Decides on the baseline span of `bursts` against that span plus the time `lost` in them. `part`
/// is what that time is a growth of, if it is not the whole span.
Decision decide_on_loss(const Comparison& comparison, const Bursts& bursts, const BurstFigure& lost,
                        Quantity quantity = Quantity::time, const BurstFigure& part = {});

/// The mean span of one of `bursts` in both arms.
Evidence span_evidence(const Comparison& comparison, const Bursts& bursts);

/// Whether the reference runs show nearly all of `bursts` on the GPU.
[[nodiscard]] bool reference_covers(const Comparison& comparison, const Bursts& bursts);
/// The verdict on a check that needs them, where they do not.
Verdict without_reference(const Comparison& comparison);

/// The one of `bursts` that adds most to the program's time. There must be one.
const MatchedBurst& most_grown(const Bursts& bursts);

/// Gives the verdict the place of `bursts`, and `loss` as a share of the program's time.
void locate(Verdict& verdict, const Comparison& comparison, const Bursts& bursts,
            const Decision& loss);
std::optional<double> program_cost(const Comparison& comparison, const Decision& loss);

// What `launch-overhead` and `starvation` share: the extra time spent submitting.

/// Bursts that repeat a launch, and whose calls do not wait for their work.
Bursts bursts_with_launch_cost(const Comparison& comparison);

/// The verdict if there are no such bursts.
Verdict without_launch_cost(const Comparison& comparison);

/// Where the GPU sets the pace, slower launches only shorten the host's wait for a free slot in
/// the queue. So they count no further than submitting really grew.
double extra_launch_time(const BurstRound& round);

Decision decide_on_launches(const Comparison& comparison, const Bursts& bursts);

Evidence cost_per_launch(const Comparison& comparison, const Bursts& bursts);

}  // namespace cuperturb
