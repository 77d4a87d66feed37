#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/findings.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::outline {
namespace {

constexpr std::size_t widest_heading = 15;

bool is_structural(FindingKind kind) {
  return wording_of(kind).letter < 'a';
}

/// The time that the finding's own sentence gives: the step's, unless only the time around the
/// steps has changed. Null if it has none.
const Evidence* deciding_time(const Finding& finding) {
  const std::vector<Evidence>& times = finding.evidence;
  const auto step = std::ranges::find(times, step_metric, &Evidence::metric);
  if (step == times.end()) {
    return times.empty() ? nullptr : &times.front();
  }
  const auto moves = [&finding](const Evidence& time) {
    return time.unit == "ns" &&
           (finding.kind == FindingKind::slowdown ? time.low > 1 : time.high.value_or(1) < 1);
  };
  const auto moved = std::find_if(step, times.end(), moves);
  return &*(moved != times.end() ? moved : step);
}

/// Empty unless the whole interval lies above no change: a dash would read as a clean bill.
std::string unsettled_change(const Finding& slowdown) {
  const Evidence* const time = deciding_time(slowdown);
  return time != nullptr && time->low > 1 ? "(" + change_text(time->ratio.value_or(1)) + ")" : "";
}

std::string anchor_of(std::size_t workload, const std::string& part) {
  return fmt::format("workload-{}-{}", workload + 1, part);
}

std::vector<Finding> findings_of(const Report& report, const std::string& workload) {
  std::vector<Finding> findings;
  std::ranges::copy_if(report.findings, std::back_inserter(findings),
                       [&workload](const Finding& each) { return each.workload == workload; });
  return findings;
}

std::string cell_for(const Report& report, const std::string& workload, const std::string& profiler,
                     std::set<FindingKind>& used) {
  std::string letters;
  std::string change;
  bool is_open = false;
  for (const Finding& finding : report.findings) {
    if (finding.workload != workload || finding.profiler != profiler) {
      continue;
    }
    is_open |= finding.status == Status::inconclusive && is_structural(finding.kind);
    if (finding.kind == FindingKind::slowdown && finding.needs_more_rounds && change.empty()) {
      change = unsettled_change(finding);
    }
    if (finding.status != Status::found) {
      continue;
    }
    if (is_about_speed(finding.kind) && finding.program_cost) {
      // A small result keeps no times, and only the ratio of whole runs, warm-up included.
      const Evidence* const time = deciding_time(finding);
      const double by_cost = 1 + *finding.program_cost;
      change =
          change_text(time != nullptr && time->baseline ? time->ratio.value_or(by_cost) : by_cost);
    } else {
      letters += wording_of(finding.kind).letter;
      used.insert(finding.kind);
    }
  }
  letters += is_open ? "?" : "";
  const std::string cell = letters + (letters.empty() || change.empty() ? "" : " ") + change;
  return cell.empty() ? "-" : cell;
}

std::string causes_of(const Report& report, const std::string& workload) {
  std::vector<std::string_view> names;
  for (const Cause& cause : report.causes) {
    if (cause.workload == workload) {
      names.push_back(name_of(cause.kind));
    }
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

const ExperimentSummary* first_experiment(const SuiteSummary& suite) {
  const auto first = std::find_if(suite.workloads.begin(), suite.workloads.end(),
                                  [](auto& workload) { return workload.experiment.has_value(); });
  return first == suite.workloads.end() ? nullptr : &*first->experiment;
}

/// Under the table, since a long name has a number for a heading.
void add_profilers(Table& table, const SuiteSummary& suite) {
  const ExperimentSummary* const experiment = first_experiment(suite);
  for (std::size_t index = 0; index < suite.profilers.size(); ++index) {
    const std::string& name = suite.profilers[index];
    const bool is_long = width_of(printable(name)) > widest_heading;
    table.head.push_back(is_long ? fmt::format("p{}", index + 1) : name);
    if (is_long) {
      table.notes.push_back(fmt::format("p{} is {}", index + 1, name));
    }
    if (experiment != nullptr && index < experiment->profilers.size() &&
        experiment->profilers[index].simulation) {
      table.notes.push_back(name + " is a simulation.");
    }
  }
}

Table suite_table(const Report& report) {
  const SuiteSummary& suite = report.suite.value();
  Table table{{"workload"}};
  add_profilers(table, suite);
  table.head.emplace_back("its own causes");
  std::set<FindingKind> used;
  for (const WorkloadSummary& workload : suite.workloads) {
    const std::size_t index = table.rows.size();
    Row& row = table.rows.emplace_back(Row{workload.name});
    for (const std::string& profiler : suite.profilers) {
      if (workload.experiment && row.size() <= workload.experiment->profilers.size()) {
        table.links[{index, row.size()}] = anchor_of(index, std::to_string(row.size()));
      }
      row.push_back(cell_for(report, workload.name, profiler, used));
    }
    row.push_back(causes_of(report, workload.name));
    if (workload.experiment && !row.back().empty()) {
      table.links[{index, row.size() - 1}] = anchor_of(index, "causes");
    }
  }
  std::string legend;
  for (const FindingKind kind : all_finding_kinds()) {
    if (used.contains(kind)) {
      legend += fmt::format("{} {}, ", wording_of(kind).letter, name_of(kind));
    }
  }
  legend +=
      "- nothing found, ? a structural check is inconclusive. A figure is a change in the "
      "program's time; in brackets, it is inconclusive.";
  table.notes.insert(table.notes.begin(), legend);
  return table;
}

std::string suite_headline(const Report& report) {
  const auto found = with_status(report.findings, Status::found);
  std::vector<std::string> profilers;
  std::set<std::string> workloads;
  for (const std::string& profiler : report.suite->profilers) {
    if (std::any_of(found.begin(), found.end(),
                    [&](const Finding* finding) { return finding->profiler == profiler; })) {
      profilers.push_back(profiler_title(report, profiler));
    }
  }
  for (const Finding* finding : found) {
    workloads.insert(finding->workload);
  }
  if (profilers.empty()) {
    std::set<std::string> checked;
    for (const Finding* finding : with_status(report.findings, Status::ruled_out)) {
      checked.insert(finding->workload);
    }
    const std::size_t all = report.suite->workloads.size();
    return checked.empty() ? "Nothing could be checked; see the warnings."
           : checked.size() < all
               ? fmt::format("Only {} of {} could be checked, and no change was found there{}",
                             checked.size(), counted(all, "workload"),
                             open_checks_text(report.findings))
               : "No change was found under any profiler" + open_checks_text(report.findings);
  }
  return fmt::format("{} {} how {} of {} {}.", listed(profilers),
                     profilers.size() == 1 ? "changes" : "change", workloads.size(),
                     counted(report.suite->workloads.size(), "workload"),
                     workloads.size() == 1 ? "runs" : "run");
}

/// What the letters of the table stand for, in each cell.
Sections found_by_profiler(const Report& report) {
  constexpr std::size_t most = 30;
  Sections sections;
  for (const std::string& profiler : report.suite->profilers) {
    Prose prose;
    for (const Finding* finding : with_status(report.findings, Status::found)) {
      if (finding->profiler == profiler) {
        prose.push_back(
            {std::string(name_of(finding->kind)), finding->workload + ": " + finding->summary});
      }
    }
    keep_first_passages(prose, most);
    sections.push_back({.topic = Topic::breakdown,
                        .title = "What was found under " + profiler_title(report, profiler),
                        .blocks = {std::move(prose)},
                        .weight = Weight::background,
                        .profiler = profiler});
  }
  return sections;
}

std::string suite_footer(const SuiteSummary& suite) {
  std::string text =
      fmt::format("{}, {:.0f} s", counted(suite.workloads.size(), "workload"), suite.seconds);
  if (const ExperimentSummary* experiment = first_experiment(suite)) {
    text += machine_text(experiment->gpu, experiment->driver);
    text += fmt::format(". Threshold {:g}%", experiment->threshold_percent);
    text += experiment->provisional ? ". Provisional: one pair of runs each" : "";
  }
  return text + ".";
}

}  // namespace

Sections workload_sections(const Report& report, std::size_t workload) {
  const WorkloadSummary& summary = report.suite.value().workloads.at(workload);
  if (!summary.experiment) {
    return {};
  }
  Report own;
  own.experiment = summary.experiment;
  own.findings = findings_of(report, summary.name);
  std::ranges::copy_if(report.causes, std::back_inserter(own.causes),
                       [&summary](const Cause& cause) { return cause.workload == summary.name; });
  Sections sections = of(own);
  std::erase_if(sections, [](const Section& section) {
    return section.weight != Weight::main || !(section.verdict || section.topic == Topic::causes);
  });
  std::size_t column = 0;
  for (Section& section : sections) {
    section.anchor = anchor_of(workload, section.verdict ? std::to_string(++column) : "causes");
    section.weight = Weight::supporting;
  }
  return sections;
}

Sections suite_sections(const Report& report) {
  const SuiteSummary& suite = report.suite.value();
  Sections sections{
      {Topic::suite, suite_headline(report), {suite_table(report)}, verdict_of(report.findings)}};
  append(sections, found_by_profiler(report));
  append(sections, breakdown_sections(report));
  if (const ExperimentSummary* experiment = first_experiment(suite)) {
    sections.push_back(setting_section(experiment->setting));
  }
  sections.push_back(warnings_section(report));
  std::vector<std::string> command{"cuperturb", "report", report.path, "--workload", "NAME"};
  if (report.driver) {
    command.insert(command.end(), {"--driver", *report.driver});
  }
  sections.push_back(
      {.blocks = {Prose{{.text = suite_footer(suite)},
                        {.text = "For one workload in full:", .literal = command_text(command)}}}});
  return sections;
}

}  // namespace cuperturb::outline
