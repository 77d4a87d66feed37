// The program's threads are allowed other CPUs, even if only for a moment.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/match/mask_changes.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

std::string threads_text(const MaskChange& change) {
  if (change.role->is_main()) {
    return "the main thread of " + change.role->process;
  }
  return fmt::format("{} started in {}", counted(change.use->threads.size(), "thread"),
                     change.role->module);
}

std::string when_text(const MaskUse& use) {
  const std::string start =
      use.first_at == 0 ? "from the start"
                        : duration_text(static_cast<double>(use.first_at)) + " into the run";
  return use.kept_to_the_end
             ? start
             : fmt::format("{}, for {}", start, duration_text(static_cast<double>(use.longest)));
}

std::string setter_text(const MaskUse& use) {
  if (!use.setter.empty()) {
    return use.setter;
  }
  return use.first_at == 0 ? "The wrapper" : "Something that bypasses libc";
}

std::string describe(const std::vector<MaskChange>& changes) {
  const MaskChange& change = changes.front();
  std::string text =
      change.gained
          ? fmt::format("{} gives {} {} instead of {}, {}.", setter_text(*change.use),
                        threads_text(change), cpus_text(*change.mask), change.instead->to_list(),
                        when_text(*change.use))
          : fmt::format("Without the profiler {} has {} {}; with it, never.", threads_text(change),
                        cpus_text(*change.mask), when_text(*change.use));
  std::size_t others = 0;
  for (auto other = changes.begin() + 1; other != changes.end(); ++other) {
    others += other->use->threads.size();
  }
  return others == 0 ? text
                     : fmt::format("{} It affects {}.", text, counted(others, "other thread"));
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

Finding changed_affinity(const Comparison& comparison, const std::vector<MaskChange>& changes) {
  const Arms& arms = comparison.arms;
  const MaskChange& change = changes.front();
  Finding finding =
      found(describe(changes), advice_for(FindingKind::affinity, comparison.profiler));
  add_evidence(finding, change.gained ? mask_evidence(*change.instead, *change.mask, arms)
                                      : mask_evidence(*change.mask, *change.instead, arms));
  add_evidence(finding, counter_evidence("migrations", &ThreadMasks::migrations, arms));
  add_evidence(finding,
               counter_evidence("involuntary switches", &ThreadMasks::involuntary_switches, arms));
  return finding;
}

Finding unchanged_affinity(const Arms& arms) {
  Finding finding = ruled_out("Every thread is allowed the same CPUs throughout.");
  const auto& profiled_roles = arms.pairs.front().profiled->masks.roles;
  for (const auto& [role, uses] : arms.pairs.front().baseline->masks.roles) {
    if (role.is_main() && profiled_roles.contains(role)) {
      add_evidence(finding,
                   mask_evidence(usual_mask(uses), usual_mask(profiled_roles.at(role)), arms));
      return finding;
    }
  }
  return lacking_evidence("the profiler runs the program inside a process of its own",
                          "Compare /proc/self/status from inside the program.");
}

}  // namespace

Finding detect_affinity(const Comparison& comparison) {
  const std::size_t rounds = comparison.arms.pairs.size();
  std::vector<MaskChange> changes = find_mask_changes(comparison.arms);
  if (!changes.empty() && repeats(changes.front().hits, rounds)) {
    std::erase_if(changes, [rounds](const auto& change) { return !repeats(change.hits, rounds); });
    return changed_affinity(comparison, changes);
  }
  if (!changes.empty()) {
    Finding finding = lacking_evidence(fmt::format("a CPU mask differs in only {} of {}",
                                                   changes.front().hits, counted(rounds, "run")),
                                       "Run more rounds (--runs).");
    finding.needs_more_rounds = true;
    return finding;
  }

  if (!comparison.holds_in_all_pairs([](const Sample& run) { return run.witness_complete; })) {
    return lacking_evidence(
        "sampled masks do not differ, but without the witness a brief change can be missed",
        "Use a dynamically linked program, and a profiler that keeps LD_PRELOAD.");
  }
  return unchanged_affinity(comparison.arms);
}

}  // namespace cuperturb
