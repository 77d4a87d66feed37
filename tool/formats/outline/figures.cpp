#include "tool/formats/outline/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/experiment.hpp"
#include "analysis/report/views/brief_names.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::outline {

constexpr std::size_t widest_name = 44;

std::string value_text(std::optional<double> value, const std::string& unit) {
  constexpr double mebibyte = 1 << 20;
  if (!value) {
    return "-";
  }
  if (unit == "ns") {
    return duration_text(*value);
  }
  if (unit == "share") {
    return share_text(*value);
  }
  if (unit == "bytes") {
    return fmt::format("{:.1f} MiB", *value / mebibyte);
  }
  if (unit == "ratio") {
    return fmt::format("{:.2f}×", *value);
  }
  if (unit == "kernels") {
    return fmt::format("{:.1f}", *value);
  }
  return unit == "count" ? fmt::format("{:.0f}", *value) : fmt::format("{:.4g}", *value);
}

Row evidence_row(const Evidence& evidence) {
  const bool is_text = !evidence.baseline_text.empty();
  std::string change;
  if (evidence.ratio && evidence.low && evidence.high) {
    change = change_text(*evidence.ratio, *evidence.low, *evidence.high);
  } else if (is_text && evidence.baseline_text == evidence.profiled_text) {
    change = "same";
  } else if (evidence.source == "inferred") {
    change = "inferred";
  } else if (evidence.ratio && !is_text && evidence.unit != "kernels") {
    change = change_text(*evidence.ratio);
  }
  const auto cell = [&evidence](const std::string& text, std::optional<double> value) {
    return text.empty() ? value_text(value, evidence.unit) : text;
  };
  return {evidence.metric, cell(evidence.baseline_text, evidence.baseline),
          cell(evidence.profiled_text, evidence.profiled), change};
}

Table evidence_table(const std::vector<Evidence>& rows, Sides sides) {
  Table table{{"", sides.baseline, sides.profiled, "change"}, "lrrl"};
  for (const Evidence& evidence : rows) {
    if (Row row = evidence_row(evidence);
        std::find(table.rows.begin(), table.rows.end(), row) == table.rows.end()) {
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

void keep_first_rows(Table& table, std::size_t most) {
  if (table.rows.size() > most) {
    table.notes.push_back(left_out_text(table.rows.size() - most));
    table.rows.resize(most);
  }
}

void keep_first_passages(Prose& prose, std::size_t most) {
  if (const std::size_t count = prose.size(); count > most) {
    prose.resize(most);
    prose.push_back({.text = left_out_text(count - most)});
  }
}

void add_advice(Prose& prose, const std::vector<std::string>& advice) {
  for (const std::string& line : advice) {
    prose.push_back({&line == &advice.front() ? "Try" : "", line});
  }
}

std::string profiler_title(const Report& report, const std::string& profiler) {
  const auto simulates = [&profiler](const std::optional<ExperimentSummary>& experiment) {
    return experiment && std::any_of(experiment->profilers.begin(), experiment->profilers.end(),
                                     [&](const ProfilerSummary& each) {
                                       return each.simulation && each.name == profiler;
                                     });
  };
  const bool is_simulation =
      simulates(report.experiment) ||
      (report.suite && std::any_of(report.suite->workloads.begin(), report.suite->workloads.end(),
                                   [&](const WorkloadSummary& workload) {
                                     return simulates(workload.experiment);
                                   }));
  // Only the program's own switch is left to name it.
  const std::string command = std::string(command_placeholder) + " ";
  if (profiler.starts_with(command)) {
    return profiler.substr(command.size());
  }
  return profiler + (is_simulation ? " (a simulation)" : "");
}

std::string name_cell(const std::string& name) {
  // What is spelled out is wider.
  const std::string shown = printable(name);
  return width_of(shown) > widest_name ? shortened(shown, widest_name - 3) + "..." : name;
}

NameCells::NameCells(const std::set<std::string>& names)
    : briefs_(brief_names(names, widest_name)) {}

std::string NameCells::in(Table& table, const std::string& name, const std::string& after) const {
  const std::string brief = name_cell(briefs_.at(name));
  if (brief != name) {
    table.whole_names[brief + after] = name;
  }
  return brief + after;
}

std::string where_text(const Place& place) {
  return place == Place{} ? "" : " Where: " + place_text(place) + ".";
}

std::string left_out_text(std::size_t count) {
  return fmt::format("and {} more in --format json", count);
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    text += index == 0 ? "" : index + 1 == items.size() ? " and " : ", ";
    text += items[index];
  }
  return text;
}

std::string machine_text(const std::string& gpu, const std::string& driver) {
  return (gpu.empty() ? "" : " on " + gpu) + (driver.empty() ? "" : ", driver " + driver);
}

}  // namespace cuperturb::outline
