// The program's threads are allowed other CPUs, even if only for a moment.
#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/match/mask_changes.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

Message describe_masks(const std::vector<MaskChange>& changes) {
  const MaskChange& change = changes.front();
  const MaskUse& use = *change.use;
  const Message threads =
      change.role->is_main() ? Message{Reason::main_thread_of, change.role->process}
                             : Message{Reason::threads_of, use.threads.size(), change.role->module};
  const Message since{use.first_at == 0 ? Reason::from_the_start : Reason::into_the_run,
                      use.first_at};
  const Message when =
      use.kept_to_the_end ? since : Message{Reason::for_a_while, since, use.longest};
  const Message setter = !use.setter.empty() ? Message{Reason::quoted, use.setter}
                         : use.first_at == 0 ? Reason::the_wrapper
                                             : Reason::beyond_libc;
  std::size_t others = 0;
  for (auto other = changes.begin() + 1; other != changes.end(); ++other) {
    others += other->use->threads.size();
  }
  const Message more{others > 0 ? Reason::other_threads_too : Reason::none, others};
  return change.gained ? Message{Reason::described, setter, threads, *change.mask,
                                 *change.instead,   when,   more}
                       : Message{Reason::mask_lost, threads, *change.mask, when, more};
}

Evidence mask_evidence(const CpuSet& baseline, const CpuSet& profiled, const Arms& arms) {
  const bool exact = arms.pairs.front().profiled->presence == Presence::witnessed;
  return {.metric = "allowed CPUs",
          .unit = "count",
          .baseline = static_cast<double>(baseline.size()),
          .profiled = static_cast<double>(profiled.size()),
          .ratio = static_cast<double>(profiled.size()) /
                   static_cast<double>(std::max<std::size_t>(baseline.size(), 1)),
          .rounds = static_cast<int>(arms.pairs.size()),
          .source = exact ? "witness" : "supervisor",
          .baseline_text = baseline.to_list(),
          .profiled_text = profiled.to_list()};
}

/// Medians, because these counts are often zero and have no log ratio.
Evidence counter_evidence(const char* metric, std::optional<double> ThreadMasks::*counter,
                          const Arms& arms) {
  std::vector<double> baseline;
  std::vector<double> profiled;
  for (const RunPair& pair : arms.pairs) {
    if (pair.baseline->masks.*counter && pair.profiled->masks.*counter) {
      baseline.push_back(*(pair.baseline->masks.*counter));
      profiled.push_back(*(pair.profiled->masks.*counter));
    }
  }
  return {.metric = metric,
          .unit = "count",
          .baseline = median(baseline),
          .profiled = median(profiled),
          .rounds = static_cast<int>(baseline.size()),
          .source = "supervisor"};
}

/// As when NVML pins a thread for as long as it takes to answer.
bool is_passing(const MaskChange& change, const Comparison& comparison) {
  return change.gained && std::ranges::all_of(comparison.arms.pairs, [&](const RunPair& pair) {
           const Sample& run = *pair.profiled;
           double held = 0;
           for (const auto& [role, uses] : run.masks.roles) {
             if (const auto use = uses.find(*change.mask); use != uses.end()) {
               if (use->second.is_inherited || use->second.kept_to_the_end) {
                 return false;
               }
               held += static_cast<double>(use->second.total);
             }
           }
           return held < thresholds.passing_mask * comparison.threshold() *
                             run.program_ns.value_or(run.process_ns);
         });
}

Verdict changed_affinity(const Comparison& comparison, std::vector<MaskChange> changes) {
  const Arms& arms = comparison.arms;
  const auto passing = std::ranges::stable_partition(
      changes, [&](const MaskChange& each) { return !is_passing(each, comparison); });
  const MaskChange& change = changes.front();
  Verdict verdict = found(describe_masks(changes));
  verdict.is_harmless = passing.size() == changes.size();
  verdict.advice = verdict.is_harmless ? Reason::mask_is_harmless : Reason::none;
  add_evidence(verdict, change.gained ? mask_evidence(*change.instead, *change.mask, arms)
                                      : mask_evidence(*change.mask, *change.instead, arms));
  add_evidence(verdict, counter_evidence("migrations", &ThreadMasks::migrations, arms));
  add_evidence(verdict,
               counter_evidence("involuntary switches", &ThreadMasks::involuntary_switches, arms));
  return verdict;
}

Verdict unchanged_affinity(const Arms& arms) {
  Verdict verdict = ruled_out();
  const auto& profiled_roles = arms.pairs.front().profiled->masks.roles;
  for (const auto& [role, uses] : arms.pairs.front().baseline->masks.roles) {
    if (role.is_main() && profiled_roles.contains(role)) {
      add_evidence(verdict,
                   mask_evidence(usual_mask(uses), usual_mask(profiled_roles.at(role)), arms));
      return verdict;
    }
  }
  return lacking_evidence(Reason::program_inside_profiler);
}

Verdict judge_affinity(const Comparison& comparison) {
  if (comparison.is_of_traces()) {
    return lacking_evidence(Reason::masks_not_traced);
  }
  const std::size_t rounds = comparison.arms.pairs.size();
  std::vector<MaskChange> changes = find_mask_changes(comparison.arms);
  if (!changes.empty() && repeats(changes.front().hits, rounds)) {
    std::erase_if(changes, [rounds](const auto& change) { return !repeats(change.hits, rounds); });
    return changed_affinity(comparison, changes);
  }
  if (!changes.empty()) {
    return lacking_rounds({Reason::mask_differs_at_times, changes.front().hits, rounds});
  }

  if (!comparison.holds_in_all_pairs([](const Sample& run) { return run.witness_complete; })) {
    return lacking_evidence(Reason::masks_only_sampled);
  }
  return unchanged_affinity(comparison.arms);
}

}  // namespace

constexpr Check affinity_check{
    .kind = FindingKind::affinity,
    .judge = judge_affinity,
    .needs = Needs::a_finished_pair,
    .works_on = on_lengths | on_totals,
    .wording = {
        .deed = "changes which CPUs threads may use",
        .state = "threads may use other CPUs",
        .letter = 'A',
        .found = "{} gives {} {} instead of {:list}, {}.{}",
        .ruled_out = "Every thread is allowed the same CPUs throughout.",
        .advice = "Turn off the profiler's CPU pinning, or pin the unprofiled run the same way."}};

}  // namespace cuperturb
