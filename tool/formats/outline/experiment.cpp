#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/append.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/findings.hpp"

namespace cuperturb::outline {
namespace {

/// Too few pairs prove no change of speed, but a large one must not hide behind "no change".
std::optional<double> large_unproven_change(Findings findings) {
  constexpr double large = 1.25;
  for (const Finding& finding : findings) {
    for (const Evidence& time : finding.evidence) {
      if (time.metric == program_time_metric && (time.rounds == 1 || time.low > 1) &&
          time.ratio > large) {
        return time.ratio;
      }
    }
  }
  return std::nullopt;
}

std::string profiler_headline(const std::string& name, Findings findings) {
  const bool keeps_streams = rules_out(findings, FindingKind::serialization);
  std::vector<std::string> deeds;
  for (const Finding* finding : with_status(findings, Status::found)) {
    deeds.emplace_back(wording_of(finding->kind).deed);
  }
  if (!deeds.empty()) {
    return fmt::format("{} {}{}.", name,
                       keeps_streams ? "does not serialize your streams, but it " : "",
                       listed(deeds));
  }
  const std::string rest = open_checks_text(findings);
  if (const auto ratio = large_unproven_change(findings)) {
    return fmt::format(
        "Under {} the program took longer ({}), but the runs are too few to prove it{}", name,
        change_text(*ratio), rest);
  }
  return keeps_streams
             ? fmt::format("{} does not serialize your streams, and no other change was found{}",
                           name, rest)
             : fmt::format("No change was found under {}{}", name, rest);
}

Section profiler_section(const Report& report, const ProfilerSummary& profiler, Findings findings) {
  std::vector<Evidence> rows = telling_evidence(findings);
  append(rows, profiler.phases);
  std::copy_if(profiler.measurements.begin(), profiler.measurements.end(), std::back_inserter(rows),
               [](const Evidence& row) {
                 return row.metric == "start-up" || row.metric == "shut-down" ||
                        row.unit == "share";
               });
  return {.topic = Topic::profiler,
          .title = profiler_headline(profiler_title(report, profiler.name), findings),
          .blocks = {evidence_table(rows, two_arms), picture_of(findings, "reference", "profiled"),
                     ranks_table(findings), found_passages(findings), other_checks(findings)},
          .verdict = verdict_of(findings),
          .profiler = profiler.name};
}

std::string experiment_footer(const ExperimentSummary& experiment) {
  std::string text = experiment.provisional
                         ? "Provisional: one pair of runs, so structural findings only"
                         : counted(experiment.rounds, "round");
  text += fmt::format(", {:.0f} s", experiment.seconds);
  if (experiment.ranks) {
    text += fmt::format(", {} under {}", counted(*experiment.ranks, "rank"), experiment.launcher);
  }
  text += machine_text(experiment.gpu, experiment.driver);
  text += fmt::format(". Threshold {:g}%.", experiment.threshold_percent);
  if (experiment.shown_rank) {
    text += fmt::format(" Details are those of rank {}.", *experiment.shown_rank);
  }
  const auto& cost = experiment.witness_cost;
  if (cost && cost->ratio && cost->low && cost->high) {
    return text + fmt::format(" Watching changed the process's time by {}.",
                              change_text(*cost->ratio, *cost->low, *cost->high));
  }
  return text + " The cost of watching was not measured.";
}

}  // namespace

Sections experiment_sections(const Report& report) {
  const ExperimentSummary& experiment = report.experiment.value();
  Sections sections;
  // By position, since two profilers may have one name.
  const std::size_t each = all_finding_kinds().size();
  Findings remaining = report.findings;
  for (const ProfilerSummary& profiler : experiment.profilers) {
    const Findings findings = remaining.first(std::min(each, remaining.size()));
    remaining = remaining.subspan(findings.size());
    sections.push_back(profiler_section(report, profiler, findings));
  }
  append(sections, explanation_sections(report));
  sections.push_back(causes_section(report, "What holds the program back even without a profiler"));
  append(sections, breakdown_sections(report));
  sections.push_back(setting_section(experiment.setting));
  sections.push_back(warnings_section(report));
  sections.push_back(
      {.blocks = {Prose{{.text = experiment_footer(experiment)},
                        {.text = "The program is", .literal = command_text(experiment.command)},
                        {.text = "Saved in", .literal = report.path}}}});
  return sections;
}

}  // namespace cuperturb::outline
