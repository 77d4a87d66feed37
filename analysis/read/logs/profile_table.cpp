#include "analysis/read/logs/profile_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/read/logs/pasted_lines.hpp"

namespace cuperturb {
namespace {

constexpr const char* split_times =
    "commas seem to be both the separator and the decimal mark, so the columns cannot be told "
    "apart. Save the log with decimal points, or with semicolons between the columns";

}  // namespace

ProfileFields ProfileTable::fields_of(const Cells& cells) const {
  ProfileFields fields;
  for (std::size_t index = 0; index < layout_.columns.size(); ++index) {
    const std::string& column = layout_.columns[index];
    if (index < cells.size() || column == "cputime") {
      fields.emplace(column, index < cells.size() ? cells[index] : "");
    }
    // Between blanks an empty cell leaves no trace, and a copy's row has some after this one.
    if (column == "cputime" && layout_.delimiter == ' ' && cells.size() < layout_.columns.size() &&
        kind_of_method(field_of(fields, "method")) != OperationKind::kernel) {
      break;
    }
  }
  return fields;
}

/// A last line without its line break is whole if it is as full as those before it.
bool ProfileTable::is_cut(const Cells& cells, OperationKind kind) const {
  const auto cells_before = fewest_cells_.find(kind);
  const auto decimals_before = fewest_decimals_.find(cells.size() - 1);
  const auto last = written_number(cells.back());
  return (cells_before != fewest_cells_.end() && cells.size() < cells_before->second) ||
         (decimals_before != fewest_decimals_.end() &&
          (!last || last->decimals < decimals_before->second));
}

/// The sum that a spreadsheet's user puts below the rows. A kernel may be called "sum" too.
bool ProfileTable::is_total(const ProfileFields& fields) const {
  const std::string method = lower_case(field_of(fields, "method"));
  const auto time = written_number(field_of(fields, "gputime"));
  return (method == "total" || method == "sum") && time &&
         std::abs(time->value - gpu_time_so_far_) <= 1e-3 * gpu_time_so_far_;
}

void ProfileTable::remember_shape(const TextLine& line, const Cells& cells,
                                  const ProfileFields& fields) {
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
    return std::all_of(cell.begin(), cell.end(), is_digit);
  };
  const std::string_view after_time = field_of(fields, "cputime");
  const bool could_be_split = layout_.delimiter == ',' && is_digits(field_of(fields, "gputime")) &&
                              after_time.size() == 3 && is_digits(after_time) && cells.size() >= 5;
  if (!could_be_split) {
    first_split_row_.reset();
  } else if (!saw_a_row_) {
    first_split_row_ = line.number;
  }
  saw_a_row_ = true;
}

/// Two of a name, a `gputime` and a `cputime` make a row, so that a damaged one is not taken for
/// prose and lost unnoticed.
bool ProfileTable::is_row(const TextLine& line, const ProfileFields& fields) const {
  const auto has_number = [&fields](std::string_view column) {
    const std::string_view cell = field_of(fields, column);
    return !cell.empty() && is_digit(cell.front()) ? 1 : 0;
  };
  const std::string_view method = field_of(fields, "method");
  const int signs =
      (could_be_a_method(method) ? 1 : 0) + has_number("gputime") + has_number("cputime");
  const std::string_view occupancy = field_of(fields, "occupancy");
  const bool goes_on_in_words = occupancy.size() > 1 && !is_digit(occupancy[0]) &&
                                is_word_character(occupancy[0]) && is_word_character(occupancy[1]);
  return is_cuda_name(method) || (line.number > layout_.header_line.value_or(0) && signs >= 2 &&
                                  !goes_on_in_words && !is_total(fields));
}

/// Whether the line is the little that was written of a row.
bool ProfileTable::begins_a_row(std::string_view line) const {
  const auto begins = [line](std::string_view name) { return name.starts_with(line.substr(0, 6)); };
  const auto begins_a_name = [&](const ProfileRecord& record) {
    return log_.names[record.operation.name].starts_with(
        line.substr(0, line.find(layout_.delimiter)));
  };
  return is_digit(line.front()) || begins("memcpy") || begins("memset") || begins("_Z") ||
         std::any_of(log_.records.begin(), log_.records.end(), begins_a_name);
}

void ProfileTable::read(const TextLine& line) {
  const Cells cells = cells_of(line.text, layout_.delimiter);
  ProfileFields fields = fields_of(cells);
  const std::string_view method = field_of(fields, "method");
  const std::string_view time = field_of(fields, "gputime");
  if (const auto header = header_in(line)) {
    if (std::find(header->columns.begin(), header->columns.end(), "gputime") ==
        header->columns.end()) {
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

void ProfileTable::finish() {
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

}  // namespace cuperturb
