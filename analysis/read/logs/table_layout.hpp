// Finds the columns of a CUDA_PROFILE log in its CSV form.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/read/logs/text.hpp"

namespace cuperturb {

using Cells = std::vector<std::string>;

struct TableLayout {
  Cells columns;         ///< In lower case; empty where there is no telling.
  char delimiter = ',';  ///< A space stands for any run of blanks.
  std::optional<std::size_t> header_line;
  /// Rows of a name and two numbers could be anything: it takes a header, a copy or a mangled name.
  bool is_certain = false;
};

/// From the first header, or else from the first row.
std::optional<TableLayout> layout_in(std::string_view text);
std::optional<TableLayout> header_in(const TextLine& line);

/// Without the empty cells at the end, which spreadsheets add.
Cells cells_of(std::string_view line, char delimiter);

/// A copy, a memset or a mangled name.
[[nodiscard]] bool is_cuda_name(std::string_view method);
/// A symbol, or a demangled name, which alone may have spaces.
[[nodiscard]] bool could_be_a_method(std::string_view cell);

}  // namespace cuperturb
