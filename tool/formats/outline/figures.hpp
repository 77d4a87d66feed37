// Figures and names as the cells of a table.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/formats/outline.hpp"

namespace cuperturb::outline {

/// What the two values of a piece of evidence are called.
struct Sides {
  const char* baseline;
  const char* profiled;
};

inline constexpr Sides two_arms{"baseline", "profiled"};
inline constexpr Sides two_results{"before", "after"};

std::string value_text(std::optional<double> value, const std::string& unit);
/// The metric, the two values and the change.
Row evidence_row(const Evidence& evidence);
/// One row for each piece of evidence; a repeated row is shown once.
Table evidence_table(const std::vector<Evidence>& rows, Sides sides);

/// With a note on how many are left out.
void keep_first_rows(Table& table, std::size_t most);
void keep_first_passages(Prose& prose, std::size_t most);
void add_advice(Prose& prose, const std::vector<std::string>& advice);

/// Its name, which says so if it is a simulation.
std::string profiler_title(const Report& report, const std::string& profiler);
/// Cut short if it would push the other columns off the page.
std::string name_cell(const std::string& name);
/// The same for the names in one table, so that no two come out alike.
class NameCells {
 public:
  explicit NameCells(const std::set<std::string>& names);
  /// The cell for one of them, with `after` behind it. `table` keeps the whole name.
  std::string in(Table& table, const std::string& name, const std::string& after = "") const;

 private:
  std::map<std::string, std::string> briefs_;
};
/// " Where: kernel scale, stream 2."
std::string where_text(const Place& place);
/// "and 5 more in --format json"
std::string left_out_text(std::size_t count);
/// "a, b and c"
std::string listed(const std::vector<std::string>& items);
/// " on NVIDIA H200, driver 580.178.04", as far as it is known.
std::string machine_text(const std::string& gpu, const std::string& driver);

}  // namespace cuperturb::outline
