// The CSV form of a CUDA_PROFILE log, also as a spreadsheet saves it. Lines that are no row are
// passed over.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/read/logs/profile_log.hpp"
#include "analysis/read/logs/table.hpp"
#include "analysis/read/logs/text.hpp"
#include "analysis/read/regex.hpp"

namespace cuperturb {
namespace {

struct TableLayout {
  Cells columns;         ///< In lower case; empty where there is no telling.
  char delimiter = ',';  ///< A space stands for any run of blanks.
  std::optional<std::size_t> header_line;
  /// Rows of a name and two numbers could be anything: it takes a header, a copy or a mangled name.
  bool is_certain = false;
};

constexpr const char* split_times =
    "commas seem to be both the separator and the decimal mark, so the columns cannot be told "
    "apart. Save the log with decimal points, or with semicolons between the columns";

/// A copy, a memset or a mangled name.
bool is_cuda_name(std::string_view method) {
  return kind_of_method(method) != OperationKind::kernel || method.starts_with("_Z");
}

/// A symbol, or a demangled name, which alone may have spaces.
bool could_be_a_method(std::string_view cell) {
  static const Regex form(R"(^[A-Za-z_](\w*|.*[)>])$|^_Z)");
  return form.is_in(cell);
}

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

std::optional<TableLayout> header_in(const TextLine& line) {
  const std::string lower = lower_case(line.text);
  if (lower.find("putime") == std::string::npos) {
    return std::nullopt;
  }
  for (const char delimiter : table_delimiters) {
    const Cells cells = cells_of(lower, delimiter);
    const auto has = [&cells](const char* name) { return std::ranges::count(cells, name) > 0; };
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

/// From the first header, or else from the first row.
std::optional<TableLayout> layout_in(Input& input) {
  std::optional<TableLayout> layout;
  for_each_pasted_line(input, [&layout](const TextLine& line) {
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

class ProfileTable {
 public:
  ProfileTable(ProfileLog& log, TableLayout layout) : log_(log), layout_(std::move(layout)) {}

  void read(const TextLine& line) {
    const Cells cells = cells_of(line.text, layout_.delimiter);
    ProfileFields fields = fields_of(cells);
    const std::string_view method = field_of(fields, "method");
    const std::string_view time = field_of(fields, "gputime");
    if (const auto header = header_in(line)) {
      if (std::ranges::count(header->columns, "gputime") == 0) {
        log_.refuse(line.number, "the log has no column 'gputime'");
      }
      if (saw_a_row_ && header->columns != layout_.columns) {
        log_.refuse(line.number, "a log with other columns begins here. Save each in its own file");
      }
      return;
    }
    if (!is_row(line, fields)) {
      if (!line.is_ended && !cells.empty() && !cells.front().empty() && begins_a_row(line.text)) {
        log_.cut_line = line.number;
      }
      return;
    }
    if (!line.is_ended && (time.empty() || is_cut(cells, kind_of_method(method)))) {
      log_.cut_line = line.number;
      return;
    }
    // It may be a damaged row, or another program's output.
    if (const auto before = fewest_cells_.find(OperationKind::kernel);
        !is_cuda_name(method) && before != fewest_cells_.end() && cells.size() < before->second) {
      log_.leave_out(line.number);
      return;
    }
    if (cells.size() > layout_.columns.size()) {
      if (layout_.header_line && layout_.delimiter == ',' &&
          time.find('.') == std::string_view::npos) {
        log_.refuse(line.number, split_times);
      }
      if (!layout_.header_line) {
        has_unnamed_columns_ = true;
        fields.erase("occupancy");
      }
    }
    remember_shape(line, cells, fields);
    log_.add(line.number, fields);
  }

  void finish() {
    if (first_split_row_) {
      log_.refuse(*first_split_row_, split_times);
    }
    if (has_unnamed_columns_ || (!layout_.header_line && layout_.columns.front().empty())) {
      log_.warnings.push_back(
          fmt::format("{} has no line that names its columns, so its extra columns are left out. "
                      "Add the line that holds 'method,gputime'.",
                      log_.origin));
    }
  }

 private:
  [[nodiscard]] ProfileFields fields_of(const Cells& cells) const {
    ProfileFields fields;
    for (std::size_t index = 0; index < layout_.columns.size(); ++index) {
      const std::string& column = layout_.columns[index];
      if (index < cells.size() || column == "cputime") {
        fields.emplace(column, index < cells.size() ? cells[index] : "");
      }
      // Between blanks an empty cell leaves no trace, and a copy's row has some after this one.
      if (column == "cputime" && layout_.delimiter == ' ' &&
          cells.size() < layout_.columns.size() &&
          kind_of_method(field_of(fields, "method")) != OperationKind::kernel) {
        break;
      }
    }
    return fields;
  }

  /// A last line without its line break is whole if it is as full as those before it.
  [[nodiscard]] bool is_cut(const Cells& cells, OperationKind kind) const {
    const auto cells_before = fewest_cells_.find(kind);
    const auto decimals_before = fewest_decimals_.find(cells.size() - 1);
    const auto last = written_number(cells.back());
    return (cells_before != fewest_cells_.end() && cells.size() < cells_before->second) ||
           (decimals_before != fewest_decimals_.end() &&
            (!last || last->decimals < decimals_before->second));
  }

  /// The sum that a spreadsheet's user puts below the rows. A kernel may be called "sum" too.
  [[nodiscard]] bool is_total(const ProfileFields& fields) const {
    const std::string method = lower_case(field_of(fields, "method"));
    const auto time = written_number(field_of(fields, "gputime"));
    return (method == "total" || method == "sum") && time &&
           std::abs(time->value - gpu_time_so_far_) <= 1e-3 * gpu_time_so_far_;
  }

  void remember_shape(const TextLine& line, const Cells& cells, const ProfileFields& fields) {
    const auto keep_least = [](auto& least, auto key, std::size_t count) {
      std::size_t& kept = least.try_emplace(key, count).first->second;
      kept = std::min(kept, count);
    };
    keep_least(fewest_cells_, kind_of_method(field_of(fields, "method")), cells.size());
    for (std::size_t index = 0; index < std::min(cells.size(), layout_.columns.size()); ++index) {
      const std::string& column = layout_.columns[index];
      if (column == "gputime" || column == "cputime" || column == "occupancy") {
        if (const auto number = written_number(cells[index])) {
          keep_least(fewest_decimals_, index, number->decimals);
          gpu_time_so_far_ += column == "gputime" ? number->value : 0;
        }
      }
    }
    const auto is_digits = [](std::string_view cell) {
      return std::ranges::all_of(cell, is_digit);
    };
    const std::string_view after_time = field_of(fields, "cputime");
    const bool could_be_split = layout_.delimiter == ',' &&
                                is_digits(field_of(fields, "gputime")) && after_time.size() == 3 &&
                                is_digits(after_time) && cells.size() >= 5;
    if (!could_be_split) {
      first_split_row_.reset();
    } else if (!saw_a_row_) {
      first_split_row_ = line.number;
    }
    saw_a_row_ = true;
  }

  /// Two of a name, a `gputime` and a `cputime` make a row, so that a damaged one is not taken for
  /// prose and lost unnoticed.
  [[nodiscard]] bool is_row(const TextLine& line, const ProfileFields& fields) const {
    const auto has_number = [&fields](std::string_view column) {
      const std::string_view cell = field_of(fields, column);
      return !cell.empty() && is_digit(cell.front()) ? 1 : 0;
    };
    const std::string_view method = field_of(fields, "method");
    const int signs =
        (could_be_a_method(method) ? 1 : 0) + has_number("gputime") + has_number("cputime");
    static const Regex word(R"(^[A-Za-z_]\w)");
    const bool goes_on_in_words = word.is_in(field_of(fields, "occupancy"));
    return is_cuda_name(method) || (line.number > layout_.header_line.value_or(0) && signs >= 2 &&
                                    !goes_on_in_words && !is_total(fields));
  }

  /// Whether the line is the little that was written of a row.
  [[nodiscard]] bool begins_a_row(std::string_view line) const {
    const auto begins = [line](std::string_view name) {
      return name.starts_with(line.substr(0, 6));
    };
    const auto begins_a_name = [&](const ProfileRecord& record) {
      return log_.names[record.operation.name].starts_with(
          line.substr(0, line.find(layout_.delimiter)));
    };
    return is_digit(line.front()) || begins("memcpy") || begins("memset") || begins("_Z") ||
           std::ranges::any_of(log_.records, begins_a_name);
  }

  ProfileLog& log_;
  TableLayout layout_;
  bool has_unnamed_columns_ = false;
  std::map<OperationKind, std::size_t> fewest_cells_;
  std::map<std::size_t, std::size_t> fewest_decimals_;  ///< By column.
  double gpu_time_so_far_ = 0;
  /// Set while every row could be whole numbers or times with decimal commas.
  std::optional<std::size_t> first_split_row_;
  bool saw_a_row_ = false;
};

}  // namespace

bool read_profile_table(Input& input, ProfileLog& log, bool has_heading) {
  const auto layout = layout_in(input);
  if (!layout || !(has_heading || layout->is_certain)) {
    return has_heading;
  }
  log = ProfileLog{input.origin};
  ProfileTable table(log, *layout);
  for_each_pasted_line(input, [&table](const TextLine& line) { table.read(line); });
  table.finish();
  return true;
}

}  // namespace cuperturb
