#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {
namespace {

Status upgrade_status(const Report& report) {
  const ExitStatus status = gate_or_any({}).status_for(report);
  if (status == ExitStatus::finished) {
    return Status::ruled_out;
  }
  return status == ExitStatus::gated_found ? Status::found : Status::inconclusive;
}

Section verdict_section(const Report& report) {
  const std::string& verdict = report.upgrade->verdict;
  const std::string& headline = report.upgrade->headline;
  Section section{Topic::upgrade, verdict, {}, upgrade_status(report)};
  if (!headline.empty() && verdict.size() > headline.size()) {
    section.title = headline;
    section.blocks = {Prose{{.text = verdict.substr(headline.size() + 1)}}};
  }
  return section;
}

Prose host_lists(const FleetSummary& fleet) {
  Prose prose{{"Failing", "", fleet.failing},
              {"Outliers", "", fleet.outliers},
              {"Missing", "", fleet.missing},
              {"Controls", "", fleet.controls}};
  std::erase_if(prose, [](const Passage& passage) { return passage.literal.empty(); });
  return prose;
}

std::string model_name(const GpuModelSummary& model) {
  return model.gpu.empty() ? "unknown" : model.gpu;
}

Table models_table(const FleetSummary& fleet) {
  Table table{{"GPU model", "nodes", "controls", "failing"}, "lr"};
  for (const GpuModelSummary& model : fleet.models) {
    table.rows.push_back({model_name(model), std::to_string(model.nodes),
                          std::to_string(model.controls), std::to_string(model.failing)});
  }
  return table;
}

Section medians_section(const FleetSummary& fleet) {
  constexpr std::size_t most = 8;
  Section section{.topic = Topic::fleet,
                  .title = "Medians over the nodes of each model",
                  .weight = Weight::supporting};
  for (const GpuModelSummary& model : fleet.models) {
    Table table = evidence_table(model.measurements, two_results);
    table.head.front() = model_name(model);
    keep_first_rows(table, most);
    section.blocks.emplace_back(std::move(table));
  }
  return section;
}

Section differences_section(const UpgradeSummary& upgrade) {
  constexpr std::size_t most = 40;
  if (upgrade.setting_differences.empty()) {
    const bool is_known = !upgrade.before_setting.empty() && !upgrade.after_setting.empty();
    return {Topic::settings,
            "",
            {Prose{{"Settings", is_known ? "None that was recorded differs."
                                         : "They are not known for both sides."}}}};
  }
  Table table{{"setting", two_results.baseline, two_results.profiled, ""}};
  const auto cell = [](const std::string& value) { return value.empty() ? "-" : value; };
  for (const SettingDifference& difference : upgrade.setting_differences) {
    table.rows.push_back({difference.name, cell(difference.before), cell(difference.after),
                          difference.belongs_to_driver ? "" : "not the driver"});
  }
  keep_first_rows(table, most);
  return {Topic::settings, "What differs in the setting", {std::move(table)}};
}

Section curves_section(const UpgradeSummary& upgrade) {
  Section section{.topic = Topic::breakdown, .title = "Memory curves", .weight = Weight::detail};
  for (const Curve& curve : upgrade.curves) {
    Table table{{curve.workload + ": " + curve.name +
                     (upgrade.tries_several() ? " with " + curve.driver : ""),
                 two_results.baseline, two_results.profiled, ""},
                "rrrl"};
    for (const Curve::Point& point : curve.points) {
      table.rows.push_back({std::to_string(point.parameter), duration_text(point.before_ns),
                            duration_text(point.after_ns), std::string(name_of(point.direction))});
    }
    section.blocks.emplace_back(std::move(table));
  }
  return section;
}

Passage result_passage(const char* side, const std::string& path, const Setting& setting) {
  const auto driver = setting.find("driver");
  return {.text = fmt::format("{}{} is", side,
                              driver == setting.end() ? "" : " (driver " + driver->second + ")"),
          .literal = path};
}

Section upgrade_origin(const UpgradeSummary& upgrade) {
  Prose prose;
  for (const std::string& path : upgrade.before) {
    // The setting is that of only one of them.
    prose.push_back(result_passage(
        "BEFORE", path, upgrade.before.size() == 1 ? upgrade.before_setting : Setting{}));
  }
  prose.push_back(result_passage("AFTER", upgrade.after, upgrade.after_setting));
  prose.push_back({.text = fmt::format("A change counts beyond the threshold of {:g}% plus the "
                                       "drift that is allowed for its metric.",
                                       upgrade.threshold_percent)});
  return {.blocks = {std::move(prose)}};
}

}  // namespace

Sections upgrade_sections(const Report& report) {
  const UpgradeSummary& upgrade = report.upgrade.value();
  Sections sections{verdict_section(report)};
  if (upgrade.is_trial() && !upgrade.fleet) {
    sections.front().blocks.emplace_back(drivers_table(upgrade));
  }
  if (upgrade.fleet) {
    sections.push_back(
        {Topic::fleet, "", {host_lists(*upgrade.fleet), models_table(*upgrade.fleet)}});
  }
  sections.push_back(answer_section(report, Question::program));
  sections.push_back(answer_section(report, Question::interference));
  if (!upgrade.is_trial()) {
    sections.push_back(differences_section(upgrade));
  }
  sections.push_back(warnings_section(report));
  if (upgrade.fleet) {
    sections.push_back(medians_section(*upgrade.fleet));
  }
  append(sections, change_tables(upgrade, Question::program));
  append(sections, change_tables(upgrade, Question::interference));
  sections.push_back(curves_section(upgrade));
  sections.push_back(upgrade.is_trial() ? trial_origin(upgrade) : upgrade_origin(upgrade));
  return sections;
}

}  // namespace cuperturb::outline
