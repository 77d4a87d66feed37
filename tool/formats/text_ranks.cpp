#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/wording.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/formats/text_sections.hpp"

namespace cuperturb {
namespace {

struct RankRow {
  TableRow cells;
  bool stands_out = false;
};

RankRow row_of_rank(std::span<const Finding> findings, std::size_t rank) {
  const bool is_profiled = findings.front().ranks[rank].is_profiled;
  RankRow row{{fmt::format("{}{}", rank, is_profiled ? "" : " (not profiled)"), "", "", ""}};
  std::vector<std::string> results;
  std::size_t open = 0;
  for (const Finding& finding : findings) {
    const RankVerdict& verdict = finding.ranks.at(rank);
    if (verdict.status == Status::found) {
      results.emplace_back(name_of(finding.kind));
      row.stands_out |= finding.rank == verdict.rank;
    }
    open += verdict.status == Status::inconclusive ? 1 : 0;
    for (const Evidence& time : verdict.evidence) {
      if (time.metric == program_time_metric && time.ratio) {
        row.cells = {row.cells.front(), duration_text(*time.baseline),
                     duration_text(*time.profiled), change_text(*time.ratio)};
      }
    }
  }
  if (open > 0) {
    results.push_back(fmt::format("{} inconclusive", open));
  }
  row.cells.push_back(results.empty() ? "nothing" : fmt::format("{}", fmt::join(results, ", ")));
  return row;
}

}  // namespace

std::string ranks_table(std::span<const Finding> findings) {
  constexpr std::size_t most_rows = 16;
  if (findings.empty() || findings.front().ranks.empty()) {
    return "";
  }
  const std::size_t count = findings.front().ranks.size();
  std::vector<TableRow> rows{{"rank", "baseline", "profiled", "change", "found"}};
  for (std::size_t rank = 0; rank < count; ++rank) {
    RankRow row = row_of_rank(findings, rank);
    if (rank < most_rows || row.stands_out) {
      rows.push_back(std::move(row.cells));
    }
  }
  const std::size_t hidden = count + 1 - rows.size();
  return aligned(rows, "lrrll") +
         (hidden == 0 ? "" : fmt::format("  and {} more; see --format json\n", hidden)) + "\n";
}

}  // namespace cuperturb
