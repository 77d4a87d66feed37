#include "analysis/read/profiles/database.hpp"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <exception>

#include "analysis/read/file_content.hpp"
#include "analysis/read/regex.hpp"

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
  const auto* fields = reinterpret_cast<const unsigned char*>(header.data());
  const std::uint64_t page_size = boost::endian::load_big_u16(fields + 16);
  const std::uint64_t pages = boost::endian::load_big_u32(fields + 28);
  const bool page_count_is_current = header.substr(24, 4) == header.substr(92, 4);
  return page_count_is_current ? (page_size == 1 ? 65536 : page_size) * pages : 0;
}

/// SQLite's journal or log holds a change that has not reached the database, or only in part.
void refuse_unfinished_database(const Input& input) {
  for (const char* suffix : {"-wal", "-journal"}) {
    std::error_code absent;
    const std::filesystem::path journal = std::filesystem::canonical(input.path, absent) += suffix;
    // A journal that is done with may be kept, with its header zeroed.
    if (std::filesystem::is_regular_file(journal, absent) && read_file(journal, 1)[0] != '\0') {
      input.refuse(fmt::format(
          "is an SQLite database that is still being written, or whose writer was killed: {} "
          "holds unfinished changes. Let the writer finish, or open it once with sqlite3",
          journal.filename().string()));
    }
  }
}

}  // namespace

Database::Database(Input& input) : input_(input) {
  const bool is_file = input.is_plain_file();
  const std::size_t limit = input.limits.bytes_in_memory;
  const std::string_view held = input.peek(is_file ? sqlite_header_bytes : limit + 1);
  size_ = is_file ? std::filesystem::file_size(input.path) : held.size();
  if (is_file) {
    refuse_unfinished_database(input);
  } else if (size_ > limit) {
    input.refuse(
        fmt::format("is an SQLite database above the limit of {} bytes for one that is "
                    "compressed or piped; save it as a plain file",
                    limit));
  }
  if (size_ < declared_size(held)) {
    input.refuse(fmt::format(
        "is an SQLite database that is cut off after {} of {} bytes; copy or export it again",
        size_, declared_size(held)));
  }

  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(is_file ? immutable_uri(input.path).c_str() : ":memory:", &connection,
                      SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(status);
  if (!is_file) {
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(held.data()));
    // SQLite refuses a database in memory whose header asks for a write-ahead log.
    constexpr std::size_t format_versions = 18;
    bytes[format_versions] = bytes[format_versions + 1] = 1;
    const auto size = static_cast<sqlite3_int64>(size_);
    check(sqlite3_deserialize(connection, "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY));
  }
  sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, static_cast<int>(input.limits.record_bytes));
  // Views and virtual tables have no root page. They would run code of the file's choosing.
  run("select visit(name) from sqlite_master where type = 'table' and rootpage > 0",
      [this](const Row& row) { tables_.emplace_back(row.text(0)); });
}

bool Database::has(std::string_view table, std::string_view column) const {
  return has(table) &&
         sqlite3_table_column_metadata(connection_.get(), nullptr, std::string(table).c_str(),
                                       std::string(column).c_str(), nullptr, nullptr, nullptr,
                                       nullptr, nullptr) == SQLITE_OK;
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
  static const Regex column(R"(\S+)");
  static const Regex spelling(R"(\w+)");
  std::vector<std::string> expressions;
  for (const Match& spellings : column.all_in(columns)) {
    std::string expression = "null";
    for (const Match& name : spelling.all_in(spellings[0])) {
      if (has(table, name[0])) {
        expression = expression == "null" ? fmt::format("[{}]", name[0])
                                          : fmt::format("coalesce({}, [{}])", expression, name[0]);
      }
    }
    if (expression == "null" && std::ssize(expressions) < required) {
      input_.refuse(fmt::format("is no export that can be read: its table {} has no column {}",
                                table, spellings[0]));
    }
    expressions.push_back(expression);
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
    input_.refuse(
        fmt::format("holds a value longer than the limit of {} bytes", input_.limits.record_bytes));
  }
  if (status != SQLITE_OK) {
    input_.refuse(fmt::format("is an SQLite database that cannot be read: {}",
                              sqlite3_errmsg(connection_.get())));
  }
}

}  // namespace cuperturb
