// Reads an SQLite file whose tables and columns differ from version to version.
#pragma once

#include <sqlite3.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/read/input.hpp"

namespace cuperturb {

[[nodiscard]] inline bool is_sqlite(std::string_view first_bytes) {
  return first_bytes.starts_with(std::string_view("SQLite format 3\0", 16));
}

/// The values of one row, in the order asked for. A null reads as zero, or as empty.
class Row {
 public:
  explicit Row(sqlite3_value** values) : values_(values) {}

  [[nodiscard]] std::int64_t operator[](int column) const {
    return sqlite3_value_int64(values_[column]);
  }
  /// The low bits: some versions write an unsigned id as a negative number.
  [[nodiscard]] std::uint32_t id(int column) const {
    return static_cast<std::uint32_t>((*this)[column]);
  }
  [[nodiscard]] std::uint64_t amount(int column) const {
    return static_cast<std::uint64_t>((*this)[column]);
  }
  [[nodiscard]] bool is_null(int column) const {
    return sqlite3_value_type(values_[column]) == SQLITE_NULL;
  }
  [[nodiscard]] std::string_view text(int column) const {
    return bytes(column).substr(0, bytes(column).find('\0'));
  }
  [[nodiscard]] std::string_view bytes(int column) const {
    const auto* first = static_cast<const char*>(sqlite3_value_blob(values_[column]));
    return {first, static_cast<std::size_t>(sqlite3_value_bytes(values_[column]))};
  }
  /// The columns from this one on.
  [[nodiscard]] Row from(int column) const { return Row(values_ + column); }

 private:
  sqlite3_value** values_;
};

/// A connection for one thread. It never writes, nor creates a file beside the database. Every
/// method throws InputError if the database is damaged.
class Database {
 public:
  /// Takes nothing from the input, which must outlive it.
  explicit Database(Input& input);

  [[nodiscard]] const std::vector<std::string>& tables() const { return tables_; }
  [[nodiscard]] bool has(std::string_view table) const {
    return std::ranges::count(tables_, table) > 0;
  }
  [[nodiscard]] bool has(std::string_view table, std::string_view column) const;
  /// An upper bound that costs no pass over the table.
  [[nodiscard]] std::size_t most_rows_in(std::string_view table) const;

  /// Visits the rows, if the table exists. `columns` holds names between spaces. The first
  /// `required` must exist, and the others read as null if they do not. "a|b" is the first of the
  /// two that exists and is not null.
  void for_each_row(std::string_view table, std::string_view columns, int required,
                    const std::function<void(const Row&)>& visit) const;

  /// The text in `column` of the row whose `key` is `id`; empty if there is none.
  [[nodiscard]] std::string look_up(std::string_view table, std::string_view column,
                                    std::string_view key, std::int64_t id) const;

 private:
  void run(const std::string& query, const std::function<void(const Row&)>& visit) const;
  void check(int status) const;

  const Input& input_;
  std::uint64_t size_ = 0;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, sqlite3_close};
  std::vector<std::string> tables_;
};

}  // namespace cuperturb
