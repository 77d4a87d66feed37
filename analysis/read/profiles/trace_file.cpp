#include "analysis/read/profiles/trace_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/read/logs/pasted_text.hpp"
#include "analysis/read/profiles/byte_stream.hpp"
#include "analysis/read/profiles/file_kinds.hpp"
#include "analysis/read/profiles/kineto.hpp"
#include "analysis/read/profiles/not_a_trace.hpp"
#include "analysis/read/profiles/nsys.hpp"
#include "analysis/read/profiles/nvprof.hpp"

namespace cuperturb {
namespace {

std::string about_other_database(const Database& database) {
  constexpr std::size_t most_named = 3;
  const std::vector<std::string>& tables = database.tables();
  const auto last_named = tables.begin() + std::min<std::ptrdiff_t>(std::ssize(tables), most_named);
  return fmt::format("{} is an SQLite database, but from neither Nsight Systems nor nvprof: {}",
                     database.source().origin,
                     tables.empty() ? "it has no tables"
                                    : fmt::format("its tables are {}{}",
                                                  fmt::join(tables.begin(), last_named, ", "),
                                                  tables.size() > most_named ? " and more" : ""));
}

ImportedTrace read_database(const DatabaseSource& source) {
  const Database database(source);
  if (is_nsys_export(database)) {
    return read_nsys_export(database);
  }
  if (is_nvprof_database(database)) {
    return read_nvprof_database(database);
  }
  throw NotATrace(about_other_database(database));
}

/// SQLite's journal or log holds a change that has not reached the database, or only in part.
void refuse_unfinished_database(const TraceFile& file) {
  for (const char* suffix : {"-wal", "-journal"}) {
    std::error_code absent;
    const std::filesystem::path journal = std::filesystem::canonical(file.path, absent) += suffix;
    // A journal that is done with may be kept, with its header zeroed.
    if (std::filesystem::is_regular_file(journal, absent) &&
        stream_of_file(journal)->rest(1).find_first_not_of('\0') != std::string::npos) {
      throw InputError(fmt::format(
          "{} is an SQLite database that is still being written, or whose writer was killed: {} "
          "holds unfinished changes. Let the writer finish, or open it once with sqlite3",
          file.origin, journal.filename().string()));
    }
  }
}

ImportedTrace read_database_in_memory(ByteStream& stream, const TraceFile& file) {
  const std::size_t limit = file.limits.database_bytes_in_memory;
  std::string bytes = stream.rest(limit + 1);
  if (bytes.size() > limit) {
    throw InputError(fmt::format(
        "{} is an SQLite database above the limit of {} bytes for one that is compressed or piped; "
        "save it as a plain file",
        file.origin, limit));
  }
  // SQLite refuses a database in memory whose header asks for a write-ahead log.
  if (constexpr std::size_t format_versions = 18; bytes.size() > format_versions + 1) {
    bytes[format_versions] = bytes[format_versions + 1] = 1;
  }
  return read_database({.origin = file.origin, .bytes = bytes, .limits = file.limits});
}

ImportedTrace read_nsys_report(const TraceFile& file, bool is_plain_file) {
  ImportedTrace trace;
  const auto read = [&](const std::filesystem::path& exported) {
    trace = read_database({.origin = file.origin, .file = exported, .limits = file.limits});
  };
  if (!is_plain_file) {
    throw InputError(file.origin +
                     " is an Nsight Systems report, which nsys exports only from a plain file; "
                     "save it as one");
  }
  if (!file.exporter || !file.exporter(file.path, read)) {
    throw InputError(fmt::format(
        "{} is an Nsight Systems report, which only nsys can read, and that is not installed. "
        "Export it where nsys is, and give the .sqlite file: nsys export --type sqlite '{}'",
        file.origin, file.path.filename().string()));
  }
  return trace;
}

ImportedTrace read_text(std::unique_ptr<ByteStream> bytes, const TraceFile& file) {
  const std::unique_ptr<ByteStream> text = as_utf8(std::move(bytes));
  const std::string first(text->peek(bytes_to_tell_a_file));
  if (is_json(first)) {
    return read_kineto(*text, file.origin, file.limits);
  }
  const bool is_binary = first.find('\0') < first.size() / 2;
  if (file.may_be_pasted && !is_binary) {
    if (auto trace = parse_pasted_text(text->rest(largest_pasted_text + 1), file.origin)) {
      return std::move(*trace);
    }
  }
  throw NotATrace(file.origin + " " + about_unknown_content(first));
}

}  // namespace

ImportedTrace read_trace_file(const TraceFile& file) {
  auto stream = file.path.empty() ? stream_of_bytes(file.bytes) : stream_of_file(file.path);
  std::error_code unknown;
  bool is_plain_file = std::filesystem::is_regular_file(file.path, unknown);
  // A web server may compress a compressed file again.
  for (int layer = 0; layer < 2 && stream->peek(gzip_magic.size()) == gzip_magic; ++layer) {
    stream = gunzipped(std::move(stream), file.origin, file.limits);
    is_plain_file = false;
    if (stream->peek(1).empty()) {
      throw NotATrace(file.origin + " is a gzip file that is empty, or cut off at its start");
    }
  }

  const std::string_view first = stream->peek(bytes_to_tell_a_file);
  if (first.starts_with(sqlite_magic)) {
    if (!is_plain_file) {
      return read_database_in_memory(*stream, file);
    }
    refuse_unfinished_database(file);
    return read_database({.origin = file.origin, .file = file.path, .limits = file.limits});
  }
  if (is_nsys_report(first)) {
    return read_nsys_report(file, is_plain_file);
  }
  if (const auto about = about_foreign_format(first)) {
    throw NotATrace(file.origin + " " + *about);
  }
  return read_text(std::move(stream), file);
}

}  // namespace cuperturb
