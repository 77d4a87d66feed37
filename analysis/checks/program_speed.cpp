// The program as a whole is slower, or faster: by its time, or by a figure that it prints.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

struct SpeedMeasure {
  std::string name;
  Decision decision;
  Evidence evidence;
  bool higher_is_better = false;

  [[nodiscard]] Status status_of(FindingKind kind) const {
    return (kind == FindingKind::slowdown) != higher_is_better ? decision.increase
                                                               : decision.decrease;
  }
};

SpeedMeasure program_time(const Comparison& comparison) {
  const Decision decision = decide(comparison.program_times(), comparison.rule);
  if (comparison.holds_in_all_pairs([](const Sample& run) { return run.load_ns.has_value(); })) {
    return {"the time of the --load client", decision,
            evidence_from(decision, program_time_metric, "ns", "supervisor")};
  }
  const bool witnessed = comparison.holds_in_all_pairs(
      [](const Sample& run) { return run.presence == Presence::witnessed; });
  return {comparison.has_stopped_runs()    ? "the time for the work that both runs reach"
          : comparison.timed_by_gpu_work() ? "the time from first submit to last wait"
                                           : "the time from exec to exit",
          decision,
          evidence_from(decision, program_time_metric, "ns", witnessed ? "witness" : "supervisor")};
}

SpeedMeasure printed_metric(const Comparison& comparison, std::size_t index) {
  std::vector<Paired> values;
  for (const auto& [baseline, profiled] : comparison.arms.pairs) {
    values.push_back(
        {baseline->metrics.at(index).value_or(0), profiled->metrics.at(index).value_or(0)});
  }
  const Metric& metric = comparison.parameters.metrics[index];
  const Decision decision = decide(values, comparison.rule);
  return {"the metric " + metric.name, decision,
          evidence_from(decision, metric.name, "", "program"), metric.higher_is_better};
}

Finding judge_speed(const Comparison& comparison, FindingKind kind,
                    const std::vector<SpeedMeasure>& measures) {
  const auto first_with = [&](Status status) {
    return std::find_if(measures.begin(), measures.end(), [&](const SpeedMeasure& measure) {
      return measure.status_of(kind) == status;
    });
  };
  const char* const direction = kind == FindingKind::slowdown ? "slower" : "faster";
  if (const auto changed = first_with(Status::found); changed != measures.end()) {
    Finding finding = found(fmt::format("The program is {}: {} changes by {}.", direction,
                                        changed->name, change_text(changed->decision)),
                            advice_for(kind, comparison.profiler));
    if (const auto ratio = measures.front().decision.ratio) {
      finding.program_cost = *ratio - 1;
    }
    return finding;
  }
  const auto open = first_with(Status::inconclusive);
  if (open == measures.end()) {
    return ruled_out(fmt::format("The program is not {} by {} or more.", direction,
                                 share_text(comparison.rule.threshold)));
  }
  if (open->decision.rounds > 0) {
    return too_noisy(open->name, open->decision);
  }
  if (open == measures.begin() && comparison.has_stopped_runs()) {
    return lacking_evidence(
        "the runs were stopped, and no common sequence of GPU work shows how far each had come",
        "Compare a figure that the program prints, with --metric.");
  }
  if (open == measures.begin() && comparison.timed_by_gpu_work()) {
    return lacking_evidence(
        "the time that the profiler's window takes to open and close cannot be told from the "
        "program's",
        "Use cudaProfilerStart, or compare a figure that the program prints, with --metric.");
  }
  if (open == measures.begin()) {
    return lacking_evidence("without the witness in it, the program is too short to be timed",
                            "Let it run for longer, or compare it with --metric.");
  }
  return lacking_evidence(open->name + " matched no number above zero in both runs of any round",
                          "Check its pattern against the stdout file of a run.");
}

Finding detect_speed_change(const Comparison& comparison, FindingKind kind) {
  std::vector<SpeedMeasure> measures{program_time(comparison)};
  for (std::size_t index = 0; index < comparison.parameters.metrics.size(); ++index) {
    measures.push_back(printed_metric(comparison, index));
  }
  Finding finding = judge_speed(comparison, kind, measures);
  for (const SpeedMeasure& measure : measures) {
    add_evidence(finding, measure.evidence);
  }
  return finding;
}

}  // namespace

Finding detect_slowdown(const Comparison& comparison) {
  return detect_speed_change(comparison, FindingKind::slowdown);
}

Finding detect_speedup(const Comparison& comparison) {
  return detect_speed_change(comparison, FindingKind::speedup);
}

}  // namespace cuperturb
