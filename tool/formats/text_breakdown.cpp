#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "tool/formats/text_figures.hpp"
#include "tool/formats/text_sections.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t most_subjects = 15;
constexpr std::size_t widest_name = 44;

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

std::string subject_text(const BreakdownRow& row) {
  const std::string name = printable(row.name);
  return (width_of(name) > widest_name ? shortened(name, widest_name - 3) + "..." : name) +
         (row.shape.empty() ? "" : " (" + row.shape + ")");
}

std::string table_of(std::span<const BreakdownRow> rows) {
  const bool is_comparison = !rows.front().profiler.empty();
  std::vector<TableRow> table{{heading_of(rows.front().scope), "count", "mean time",
                               is_comparison ? "baseline" : "", is_comparison ? "profiled" : ""}};
  for (const BreakdownRow& row : rows.first(std::min(rows.size(), most_subjects))) {
    for (const Evidence& measurement : row.measurements) {
      const bool is_first = &measurement == &row.measurements.front();
      TableRow line = evidence_row(measurement);
      line[1] = is_comparison ? line[1] : "";
      line.insert(line.begin(), {is_first ? subject_text(row) : "",
                                 is_first ? fmt::format("{:.0f}", row.count) : ""});
      table.push_back(std::move(line));
    }
  }
  return aligned(table, "lrlrrl") +
         (rows.size() > most_subjects
              ? fmt::format("  and {} more in --format json\n\n", rows.size() - most_subjects)
              : "\n");
}

}  // namespace

std::string breakdown_tables(const Report& report) {
  std::string text;
  std::string title;
  for (auto first = report.breakdown.begin(); first != report.breakdown.end();) {
    const auto last = std::find_if(first, report.breakdown.end(), [first](const BreakdownRow& row) {
      return std::tie(row.workload, row.profiler, row.scope) !=
             std::tie(first->workload, first->profiler, first->scope);
    });
    const std::string next_title =
        first->profiler.empty() ? ""
                                : fmt::format("{} under {}:", first->workload, first->profiler);
    text += next_title == title ? "" : paragraph("", 0, next_title) + "\n";
    title = next_title;
    text += table_of({first, last});
    first = last;
  }
  return text;
}

}  // namespace cuperturb
