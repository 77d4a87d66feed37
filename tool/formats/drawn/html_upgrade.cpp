// What only the page of an upgrade has: it goes into a ticket, and is read without the command.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/setting.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

/// "2026-12-25 17:04 UTC"
std::string date_text(std::string iso) {
  constexpr std::size_t day = std::string_view("2026-12-25").size();
  constexpr std::size_t minute = std::string_view("2026-12-25T17:04").size();
  if (iso.size() > minute && iso[day] == 'T' && iso.ends_with('Z')) {
    iso[day] = ' ';
    return iso.substr(0, minute) + " UTC";
  }
  return iso.empty() ? "unknown" : iso;
}

/// A fleet's setting has only what all its nodes share.
std::string value_of(const UpgradeSummary& upgrade, const Setting& setting, const char* name) {
  return value_in(setting, name, upgrade.fleet ? "several" : "unknown");
}

outline::Table trial_table(const Report& report) {
  const UpgradeSummary& upgrade = report.upgrade.value();
  outline::Table table{{"", "GPU", "user-mode driver", "kernel module", "measured"}};
  for (const TriedDriver& driver : upgrade.drivers) {
    table.rows.push_back({table.rows.empty() ? "BEFORE" : "AFTER",
                          value_of(upgrade, upgrade.before_setting, "gpu"), driver.name,
                          value_of(upgrade, upgrade.before_setting, "driver"),
                          date_text(report.views ? report.views->before_started : "")});
  }
  return table;
}

outline::Table results_table(const Report& report) {
  const UpgradeSummary& upgrade = report.upgrade.value();
  if (upgrade.is_trial()) {
    return trial_table(report);
  }
  const std::size_t befores = upgrade.before.size();
  outline::Table table{{"", "GPU", "driver"}};
  const auto add = [&](const std::string& side, const Setting& setting) {
    table.rows.push_back(
        {side, value_of(upgrade, setting, "gpu"), value_of(upgrade, setting, "driver")});
  };
  add(befores > 1 ? fmt::format("BEFORE, the last of {}", befores) : "BEFORE",
      upgrade.before_setting);
  add("AFTER", upgrade.after_setting);
  if (report.views) {
    table.head.emplace_back("measured");
    table.rows.front().push_back(date_text(report.views->before_started));
    table.rows.back().push_back(date_text(report.views->after_started));
  }
  return table;
}

}  // namespace

const char* outcome_of(const Report& report, const Gate& gate) {
  const ExitStatus status = gate_or_any(gate).status_for(report);
  return status == ExitStatus::finished      ? "PASS"
         : status == ExitStatus::gated_found ? "FAIL"
                                             : "INCONCLUSIVE";
}

std::string outcome_html(const Report& report, const Gate& gate, std::size_t most) {
  return fmt::format(
      "<section class=\"outcome {0}\"><p><strong>{0}</strong> by <code>--fail-on {1}</code></p>\n"
      "{2}</section>\n",
      outcome_of(report, gate), gate_or_any(gate).text(), table_html(results_table(report), most));
}

std::string fleet_html(const FleetSummary& fleet, std::size_t most) {
  int most_nodes = 1;
  for (const GpuModelSummary& model : fleet.models) {
    most_nodes = std::max(most_nodes, model.nodes);
  }
  std::string rows;
  const std::size_t shown = std::min(fleet.models.size(), most);
  for (std::size_t index = 0; index < shown; ++index) {
    const GpuModelSummary& model = fleet.models[index];
    const auto bar = [most_nodes](const char* style, int nodes) {
      return fmt::format(R"(<rect class="{}" y="2" height="14" width="{:.2f}%"/>)", style,
                         100.0 * nodes / most_nodes);
    };
    rows += fmt::format(
        "<tr><td>{}</td><td class=\"plot\"><svg height=\"18\" aria-hidden=\"true\">{}{}</svg></td>"
        "<td class=\"number\">{} of {} fail</td></tr>\n",
        xml_text(model.gpu), bar("nodes", model.nodes),
        model.failing > 0 ? bar("failing", model.failing) : "", model.failing, model.nodes);
  }
  return "<div class=\"wide\"><table class=\"plots\">" + rows + "</table></div>\n" +
         left_out_html(fleet.models.size() - shown, "model");
}

}  // namespace cuperturb::drawn
