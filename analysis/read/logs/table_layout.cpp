#include "analysis/read/logs/table_layout.hpp"

#include <algorithm>
#include <array>

#include "analysis/read/logs/pasted_lines.hpp"
#include "analysis/read/logs/profile_log.hpp"

namespace cuperturb {
namespace {

/// The comma is late, since it may be a decimal mark.
constexpr std::array table_delimiters{';', '\t', '|', ',', ' '};

bool is_gpu_timestamp(std::string_view cell) {
  return cell.size() >= 12 && cell.size() <= 16 &&
         cell.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// The profiler writes its timestamps first, then always method, gputime and cputime.
std::optional<TableLayout> layout_of_row(std::string_view line) {
  for (const char delimiter : table_delimiters) {
    const Cells cells = cells_of(line, delimiter);
    const auto method = std::find_if_not(cells.begin(), cells.end(), [](const std::string& cell) {
      return is_gpu_timestamp(cell) || written_number(cell);
    });
    if (cells.end() - method < 3 || method - cells.begin() > 3 || !could_be_a_method(*method) ||
        !written_number(method[1]) || !written_number(method[2])) {
      continue;
    }
    Cells columns(method - cells.begin());
    // One timestamp alone could be a start or an end.
    if (columns.size() >= 2 && is_gpu_timestamp(method[-2]) && is_gpu_timestamp(method[-1])) {
      columns.rbegin()[1] = "gpustarttimestamp";
      columns.back() = "gpuendtimestamp";
    }
    columns.insert(columns.end(), {"method", "gputime", "cputime", "occupancy"});
    return TableLayout{columns, delimiter, std::nullopt, is_cuda_name(*method)};
  }
  return std::nullopt;
}

}  // namespace

Cells cells_of(std::string_view line, char delimiter) {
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

bool is_cuda_name(std::string_view method) {
  return kind_of_method(method) != OperationKind::kernel || method.starts_with("_Z");
}

bool could_be_a_method(std::string_view cell) {
  return !cell.empty() && !is_digit(cell.front()) && is_word_character(cell.front()) &&
         (std::all_of(cell.begin(), cell.end(), is_word_character) || cell.ends_with(')') ||
          cell.ends_with('>') || cell.starts_with("_Z"));
}

std::optional<TableLayout> header_in(const TextLine& line) {
  const std::string lower = lower_case(line.text);
  if (lower.find("putime") == std::string::npos) {
    return std::nullopt;
  }
  for (const char delimiter : table_delimiters) {
    const Cells cells = cells_of(lower, delimiter);
    const auto has = [&cells](const char* name) {
      return std::find(cells.begin(), cells.end(), name) != cells.end();
    };
    if (!has("method") || !(has("gputime") || has("cputime"))) {
      continue;
    }
    // Columns lined up with tabs have gaps. A sentence has other words before "method".
    const bool has_gaps = delimiter == '\t' && has("");
    const bool is_sentence =
        delimiter == ' ' && cells.front() != "method" && !cells.front().ends_with("timestamp");
    if (!has_gaps && !is_sentence) {
      return TableLayout{cells, delimiter, line.number, true};
    }
  }
  return std::nullopt;
}

std::optional<TableLayout> layout_in(std::string_view text) {
  std::optional<TableLayout> layout;
  for_each_pasted_line(text, [&layout](const TextLine& line) {
    if (layout && layout->header_line) {
      return;
    }
    if (const auto header = header_in(line)) {
      layout = header;
    } else if (!layout || !layout->is_certain) {
      const auto guess = layout_of_row(line.text);
      layout = guess && (!layout || guess->is_certain) ? guess : layout;
    }
  });
  return layout;
}

}  // namespace cuperturb
