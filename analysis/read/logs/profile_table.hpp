#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "analysis/read/logs/profile_log.hpp"
#include "analysis/read/logs/table_layout.hpp"

namespace cuperturb {

/// Reads the CSV form, also as a spreadsheet saves it. Lines that are no row are passed over.
class ProfileTable {
 public:
  ProfileTable(ProfileLog& log, TableLayout layout) : log_(log), layout_(std::move(layout)) {}

  void read(const TextLine& line);
  void finish();

 private:
  [[nodiscard]] bool is_row(const TextLine& line, const ProfileFields& fields) const;
  [[nodiscard]] bool begins_a_row(std::string_view line) const;
  [[nodiscard]] ProfileFields fields_of(const Cells& cells) const;
  [[nodiscard]] bool is_cut(const Cells& cells, OperationKind kind) const;
  [[nodiscard]] bool is_total(const ProfileFields& fields) const;
  void remember_shape(const TextLine& line, const Cells& cells, const ProfileFields& fields);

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

}  // namespace cuperturb
