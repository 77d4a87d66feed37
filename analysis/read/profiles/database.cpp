#include "analysis/read/profiles/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "analysis/read/file_content.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t sqlite_header_bytes = 100;

/// What the SQL function visit() does, and how that ended.
struct RowVisit {
  const std::function<void(const Row&)>& visit;
  std::exception_ptr failure{};
};

void visit_row(sqlite3_context* context, int /*count*/, sqlite3_value** values) noexcept {
  auto& rows = *static_cast<RowVisit*>(sqlite3_user_data(context));
  try {
    rows.visit(Row(values));
  } catch (...) {
    rows.failure = std::current_exception();
    sqlite3_result_error_code(context, SQLITE_ABORT);
  }
}

std::vector<std::string_view> parts_between(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin < text.size(); begin += parts.back().size() + 1) {
    parts.push_back(text.substr(begin, text.find(separator, begin) - begin));
  }
  return parts;
}

/// An immutable database gets no lock, journal or shared-memory file.
std::string immutable_uri(const std::filesystem::path& file) {
  std::string uri = "file://";
  for (const char letter : std::filesystem::absolute(file).string()) {
    uri += letter == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri + "?immutable=1";
}

/// The size that a database's header gives it.
std::uint64_t declared_size(std::string_view header) {
  if (header.size() < sqlite_header_bytes) {
    return sqlite_header_bytes;
  }
  const auto field = [header](std::size_t offset, std::size_t bytes) {
    std::uint64_t value = 0;
    for (const char byte : header.substr(offset, bytes)) {
      value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
  };
  const std::uint64_t page_bytes = field(16, 2) == 1 ? 65536 : field(16, 2);
  const bool page_count_is_current = field(24, 4) == field(92, 4);
  return page_count_is_current ? page_bytes * field(28, 4) : 0;
}

}  // namespace

std::string_view Row::text(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(values_[column]));
  return text == nullptr ? std::string_view() : text;
}

std::string_view Row::bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(values_[column]));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(values_[column]))};
}

Database::Database(DatabaseSource source) : source_(std::move(source)) {
  const bool is_file = !source_.file.empty();
  const std::uint64_t declared =
      declared_size(is_file ? read_file(source_.file, sqlite_header_bytes) : source_.bytes);
  size_ = is_file ? std::filesystem::file_size(source_.file) : source_.bytes.size();
  if (size_ < declared) {
    throw InputError(fmt::format(
        "{} is an SQLite database that is cut off after {} of {} bytes; copy or export it again",
        source_.origin, size_, declared));
  }

  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(is_file ? immutable_uri(source_.file).c_str() : ":memory:", &connection,
                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(status);
  if (!is_file) {
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(source_.bytes.data()));
    const auto size = static_cast<sqlite3_int64>(size_);
    check(sqlite3_deserialize(connection, "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY));
  }
  sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, static_cast<int>(source_.limits.record_bytes));
  // Views and virtual tables have no root page. They would run code of the file's choosing.
  run("select visit(name) from sqlite_master where type = 'table' and rootpage > 0",
      [this](const Row& row) { tables_.emplace_back(row.text(0)); });
}

bool Database::has(std::string_view table) const {
  return std::find(tables_.begin(), tables_.end(), table) != tables_.end();
}

bool Database::has(std::string_view table, std::string_view column) const {
  bool found = false;
  if (has(table)) {
    run(fmt::format("select visit(name) from pragma_table_info('{}')", table),
        [&](const Row& row) { found |= row.text(0) == column; });
  }
  return found;
}

std::size_t Database::most_rows_in(std::string_view table) const {
  constexpr std::uint64_t least_row_bytes = 16;
  std::uint64_t rows = 0;
  if (has(table)) {
    run(fmt::format("select visit((select max(rowid) from {}))", table),
        [&rows](const Row& row) { rows = row.amount(0); });
  }
  return std::min(rows, size_ / least_row_bytes);
}

void Database::for_each_row(std::string_view table, std::string_view columns, int required,
                            const std::function<void(const Row&)>& visit) const {
  if (!has(table)) {
    return;
  }
  std::vector<std::string> expressions;
  for (const std::string_view names : parts_between(columns, ' ')) {
    expressions.push_back(expression_for(table, names));
    if (expressions.back() == "null" && std::ssize(expressions) <= required) {
      throw InputError(
          fmt::format("{} is no export that can be read: its table {} has no column {}",
                      source_.origin, table, names));
    }
  }
  run(fmt::format("select visit({}) from {}", fmt::join(expressions, ","), table), visit);
}

std::string Database::look_up(std::string_view table, std::string_view column, std::string_view key,
                              std::int64_t id) const {
  std::string text;
  if (has(table)) {
    run(fmt::format("select visit({}) from {} where {} = {}", column, table, key, id),
        [&text](const Row& row) { text = row.text(0); });
  }
  return text;
}

std::string Database::expression_for(std::string_view table, std::string_view names) const {
  std::vector<std::string_view> present = parts_between(names, '|');
  std::erase_if(present, [&](std::string_view name) { return !has(table, name); });
  if (present.empty()) {
    return "null";
  }
  return fmt::format(fmt::runtime(present.size() == 1 ? "[{}]" : "coalesce([{}])"),
                     fmt::join(present, "],["));
}

// Rows reach the visitor through an aggregate function, which is a third faster than stepping.
void Database::run(const std::string& query, const std::function<void(const Row&)>& visit) const {
  RowVisit rows{visit};
  int status =
      sqlite3_create_function(connection_.get(), "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                              &rows, nullptr, visit_row, [](sqlite3_context* /*context*/) {});
  if (status == SQLITE_OK) {
    status = sqlite3_exec(connection_.get(), query.c_str(), nullptr, nullptr, nullptr);
  }
  if (rows.failure) {
    std::rethrow_exception(rows.failure);
  }
  check(status);
}

void Database::check(int status) const {
  if (status == SQLITE_TOOBIG) {
    throw InputError(fmt::format("{} holds a value longer than the limit of {} bytes",
                                 source_.origin, source_.limits.record_bytes));
  }
  if (status != SQLITE_OK) {
    throw InputError(fmt::format("{} is an SQLite database that cannot be read: {}", source_.origin,
                                 sqlite3_errmsg(connection_.get())));
  }
}

}  // namespace cuperturb
