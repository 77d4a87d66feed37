// What only the report on a driver trial has.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/model/setting.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {
namespace {

bool is_a_figure(const Change& change) {
  return change.question == Question::program && change.evidence.has_value();
}

/// Workloads and subjects. A suite's totals are too many, and one driver's changes are told anyway.
std::vector<std::pair<std::string, std::string>> figures_to_show(const UpgradeSummary& upgrade) {
  constexpr std::size_t few_workloads = 3;
  std::set<std::string> workloads;
  for (const Change& change : upgrade.changes) {
    if (is_a_figure(change)) {
      workloads.insert(change.workload);
    }
  }
  std::vector<std::pair<std::string, std::string>> figures;
  for (const Change& change : upgrade.changes) {
    if (is_a_figure(change) && workloads.size() <= few_workloads &&
        (change.subject == step_metric || change.subject == program_time_metric)) {
      append_once(figures, std::pair(change.workload, change.subject));
    }
  }
  std::ranges::sort(figures);
  for (const Change& change : upgrade.changes) {
    if (is_a_figure(change) && upgrade.tries_several() && change.status == Status::found &&
        change.follows.empty() && !change.is_harmless) {
      append_once(figures, std::pair(change.workload, change.subject));
    }
  }
  return figures;
}

}  // namespace

Table drivers_table(const UpgradeSummary& upgrade) {
  constexpr std::size_t most = 12;
  Table table{{"", ""}, "llrl"};
  append(table.head, transformed(upgrade.drivers, &TriedDriver::name));
  const auto shown = figures_to_show(upgrade);
  const auto subjects = transformed(shown, [](const auto& figure) { return figure.second; });
  const NameCells names({subjects.begin(), subjects.end()});
  for (const auto& [workload, subject] : shown) {
    Row row(table.head.size(), "-");
    row[0] = name_cell(workload);
    row[1] = names.in(table, subject);
    for (const Change& change : upgrade.changes) {
      if (is_a_figure(change) && change.workload == workload && change.subject == subject) {
        const Row figures = evidence_row(*change.evidence);
        const auto driver = std::ranges::find(upgrade.drivers, change.driver, &TriedDriver::name);
        row[2] = figures[1];
        row[2 + (driver - upgrade.drivers.begin())] = figures[3];
      }
    }
    table.rows.push_back(std::move(row));
  }
  keep_first_rows(table, most);
  return table;
}

Section trial_origin(const UpgradeSummary& upgrade) {
  const auto described = [](const TriedDriver& driver) {
    return driver.library.empty() ? "no driver that was seen"
                                  : fmt::format("{} (CUDA {})", driver.library, driver.cuda);
  };
  const std::string kernel_module = value_in(upgrade.before_setting, "driver");
  const auto candidates = std::span(upgrade.drivers).subspan(1);
  int rounds = 0;
  for (const Change& change : upgrade.changes) {
    rounds = std::max(rounds, is_a_figure(change) && change.subject == program_time_metric
                                  ? change.evidence->rounds
                                  : 0);
  }
  return {.blocks = {Prose{
              {.text = fmt::format("BEFORE loaded {}, and AFTER {}, in alternating runs{}{}.",
                                   described(upgrade.drivers.front()),
                                   listed(transformed(candidates, described)),
                                   rounds > 0 ? " for up to " + counted(rounds, "round") : "",
                                   machine_text(value_in(upgrade.before_setting, "gpu"), ""))},
              {.text = fmt::format("A change counts beyond {:g}%. Only the user-mode driver was "
                                   "tried: the kernel module{} and the firmware were not.",
                                   upgrade.threshold_percent,
                                   kernel_module.empty() ? "" : " (" + kernel_module + ")")},
              {.text = "The result is in", .literal = upgrade.after}}}};
}

}  // namespace cuperturb::outline
