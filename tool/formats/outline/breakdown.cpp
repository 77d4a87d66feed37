#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "analysis/model/lists.hpp"
#include "analysis/study/breakdown.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/parts.hpp"

namespace cuperturb::outline {
namespace {

const char* heading_of(Scope scope) {
  switch (scope) {
    case Scope::kernel:
      return "kernel (blocks × threads)";
    case Scope::stream:
      return "stream";
    case Scope::call:
      return "driver call";
    case Scope::range:
      break;
  }
  return "NVTX range";
}

NameCells names_of(std::span<const BreakdownRow> rows) {
  const std::vector<std::string> names = transformed(rows, &BreakdownRow::name);
  return NameCells({names.begin(), names.end()});
}

Row subject_cells(Table& table, const NameCells& names, const BreakdownRow& row) {
  return {names.in(table, row.name, row.shape.empty() ? "" : " (" + row.shape + ")"),
          value_text(row.count, "count")};
}

/// A row for each measurement.
Table compared_table(std::span<const BreakdownRow> rows, Sides sides) {
  Table table{
      {heading_of(rows.front().scope), "count", "mean time", sides.baseline, sides.profiled, ""},
      "lrlrrl"};
  const NameCells names = names_of(rows);
  for (const BreakdownRow& row : rows) {
    for (const Evidence& measurement : row.measurements) {
      Row cells =
          &measurement == &row.measurements.front() ? subject_cells(table, names, row) : Row(2);
      append(cells, evidence_row(measurement));
      table.rows.push_back(std::move(cells));
    }
  }
  return table;
}

/// Only about, since a launch whose work the trace lacks is counted too.
std::optional<double> total_on_gpu(const BreakdownRow& row) {
  for (const Evidence& mean : row.measurements) {
    if (mean.metric == gpu_metric && mean.profiled) {
      return row.count * *mean.profiled;
    }
  }
  return std::nullopt;
}

/// A column for each measurement.
Table single_table(std::span<const BreakdownRow> rows) {
  Table table{{heading_of(rows.front().scope), "count"}, "lr"};
  const NameCells names = names_of(rows);
  for (const BreakdownRow& row : rows) {
    Row& cells = table.rows.emplace_back(subject_cells(table, names, row));
    for (const Evidence& measurement : row.measurements) {
      const std::string title = "mean " + measurement.metric;
      const auto column = static_cast<std::size_t>(
          std::find(table.head.begin(), table.head.end(), title) - table.head.begin());
      if (column == table.head.size()) {
        table.head.push_back(title);
      }
      cells.resize(table.head.size(), "-");
      cells[column] = value_text(measurement.profiled, measurement.unit);
    }
  }
  for (Row& cells : table.rows) {
    cells.resize(table.head.size(), "-");
  }
  if (total_on_gpu(rows.front())) {
    table.head.insert(table.head.begin() + 1, "≈ GPU time");
    for (std::size_t index = 0; index < rows.size(); ++index) {
      Row& cells = table.rows[index];
      cells.insert(cells.begin() + 1, value_text(total_on_gpu(rows[index]), "ns"));
    }
  }
  return table;
}

Table breakdown_table(const Report& report, std::span<const BreakdownRow> rows, std::size_t most) {
  const auto shown = rows.first(std::min(rows.size(), most));
  if (report.traces.size() > 1) {
    return compared_table(shown, two_results);
  }
  return rows.front().profiler.empty() ? single_table(shown) : compared_table(shown, two_arms);
}

/// Each has one workload, profiler and scope.
std::vector<std::span<const BreakdownRow>> breakdown_groups(const Report& report) {
  std::vector<std::span<const BreakdownRow>> groups;
  for (auto first = report.breakdown.begin(); first != report.breakdown.end();) {
    const auto last = std::find_if(first, report.breakdown.end(), [first](const BreakdownRow& row) {
      return std::tie(row.workload, row.profiler, row.scope) !=
             std::tie(first->workload, first->profiler, first->scope);
    });
    groups.emplace_back(first, last);
    first = last;
  }
  return groups;
}

}  // namespace

Table top_rows_table(const Report& report, Scope scope) {
  constexpr std::size_t most = 5;
  for (const auto rows : breakdown_groups(report)) {
    if (rows.front().scope == scope) {
      Table table = breakdown_table(report, rows, most);
      if (rows.size() > most) {
        table.notes.push_back(
            fmt::format("These {} take the most time; --details has more.", most));
      }
      return table;
    }
  }
  return {};
}

Sections breakdown_sections(const Report& report) {
  constexpr std::size_t most = 15;
  Sections sections;
  for (const auto rows : breakdown_groups(report)) {
    const BreakdownRow& first = rows.front();
    const std::string title = report.traces.empty() && !first.profiler.empty()
                                  ? fmt::format("{} under {}", first.workload, first.profiler)
                                  : "In detail";
    if (sections.empty() || sections.back().title != title) {
      sections.push_back({.topic = Topic::breakdown,
                          .title = title,
                          .weight = Weight::detail,
                          .profiler = first.profiler});
    }
    Table table = breakdown_table(report, rows, most);
    if (rows.size() > most) {
      table.notes.push_back(left_out_text(rows.size() - most));
    }
    sections.back().blocks.emplace_back(std::move(table));
  }
  return sections;
}

}  // namespace cuperturb::outline
