// Rows of a table, as a profiler prints them or a spreadsheet saves them.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>
#include "analysis/read/logs/text.hpp"

namespace cuperturb {

using Cells = std::vector<std::string>;

/// The comma is late, since it may be a decimal mark.
inline constexpr std::array table_delimiters{';', '\t', '|', ',', ' '};

/// Without the empty cells at the end, which spreadsheets add.
inline Cells cells_of(std::string_view line, char delimiter) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char character : line) {
    if (character == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || (character != delimiter && (delimiter != ' ' || character != '\t'))) {
      cells.back() += character;
    } else if (delimiter != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) {
    cell = std::string(trimmed(cell));
  }
  while (!cells.empty() && cells.back().empty()) {
    cells.pop_back();
  }
  return cells;
}

}  // namespace cuperturb
