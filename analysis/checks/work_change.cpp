// The program submits other work: other kernels, shapes or sizes, or other numbers of them.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

// A program that picks its work by a coin toss splits by arm less than once in 100 experiments.
constexpr std::size_t rounds_beyond_chance = 4;

std::uint64_t times_in(const Sample& run, Signature work) {
  const auto found = run.gpu.submitted.find(work);
  return found == run.gpu.submitted.end() ? 0 : found->second.times;
}

struct Difference {
  const SubmittedWork* example = nullptr;
  Signature work = 0;
  std::uint64_t size = 0;
};

/// The piece of work whose count differs most; of size zero if both did the same.
Difference greatest_difference(const Sample& one, const Sample& other) {
  Difference greatest;
  for (const Sample* run : {&other, &one}) {
    for (const auto& [work, submitted] : run->gpu.submitted) {
      const std::uint64_t here = times_in(one, work);
      const std::uint64_t there = times_in(other, work);
      if (const auto size = std::max(here, there) - std::min(here, there); size > greatest.size) {
        greatest = {&submitted, work, size};
      }
    }
  }
  return greatest;
}

/// As where a loop runs for a set time, and its count varies a little even without the profiler.
bool amounts_lie_apart(const Comparison& comparison) {
  // By chance, five runs of one arm all exceed five of the other once in 126 times.
  constexpr std::size_t fewest_rounds = 5;
  std::set<double> baseline;
  std::set<double> profiled;
  for (const RunPair& pair : comparison.arms.pairs) {
    baseline.insert(static_cast<double>(pair.baseline->gpu.launches));
    profiled.insert(static_cast<double>(pair.profiled->gpu.launches));
  }
  const double margin = 1 + comparison.rule.threshold;
  return comparison.arms.pairs.size() >= fewest_rounds &&
         (*profiled.begin() > margin * *baseline.rbegin() ||
          *baseline.begin() > margin * *profiled.rbegin());
}

Finding changed_work(const Comparison& comparison, const char* how) {
  const RunPair& pair = comparison.arms.pairs.front();
  const Difference difference = greatest_difference(*pair.baseline, *pair.profiled);
  const std::uint64_t before = times_in(*pair.baseline, difference.work);
  const std::uint64_t after = times_in(*pair.profiled, difference.work);
  Finding finding = found(
      fmt::format("The program submits other work: {}. One piece is submitted {} instead of {}.",
                  how, counted(after, "time"), before),
      advice_for(FindingKind::work_change, comparison.profiler));
  finding.place = difference.example->place;
  finding.evidence.push_back({.metric = "times submitted",
                              .unit = "count",
                              .baseline = static_cast<double>(before),
                              .profiled = static_cast<double>(after),
                              .rounds = static_cast<int>(comparison.arms.pairs.size()),
                              .source = "witness"});
  return finding;
}

}  // namespace

Finding detect_work_change(const Comparison& comparison) {
  const std::vector<RunPair>& pairs = comparison.arms.pairs;
  if (comparison.has_stopped_runs()) {
    const bool agree = std::all_of(pairs.begin(), pairs.end(), [](const RunPair& pair) {
      return pair.baseline->gpu.progress.agrees_with(pair.profiled->gpu.progress);
    });
    return agree ? ruled_out("As far as both runs come, they submit the same work.")
                 : lacking_evidence(
                       "the runs were stopped, and differ in what they had submitted by then",
                       "Fix the program's seed and inputs.");
  }
  const auto differing = [&pairs](const Sample* RunPair::*arm) -> std::size_t {
    return std::count_if(pairs.begin(), pairs.end(), [&](const RunPair& pair) {
      return greatest_difference(*pairs.front().baseline, *(pair.*arm)).size > 0;
    });
  };
  if (differing(&RunPair::baseline) > 0 && amounts_lie_apart(comparison)) {
    return changed_work(comparison,
                        "every profiled run submits more, or less, than any baseline run");
  }
  if (differing(&RunPair::baseline) > 0) {
    return lacking_evidence("the work differs from run to run even without the profiler",
                            "Fix the program's seed and inputs.");
  }
  const std::size_t changed = differing(&RunPair::profiled);
  if (changed == 0) {
    return ruled_out("Every run submits the same kernels, shapes and transfers.");
  }
  if (changed == pairs.size() && changed >= rounds_beyond_chance) {
    return changed_work(comparison,
                        "the same in every baseline run, and different in every profiled one");
  }
  Finding finding =
      lacking_evidence(fmt::format("the work differs in {} of {}, which may be chance", changed,
                                   counted(pairs.size(), "profiled run")),
                       "Run more rounds, and fix the program's seed and inputs.");
  finding.needs_more_rounds = changed == pairs.size();
  return finding;
}

}  // namespace cuperturb
