// The formats of other tools. The reader is chosen by a file's content, never by its name.
//
// A reader sets in `can_tell` only what its format records; the rest then comes out as null or
// inconclusive. A new one also gets a writer in tests/import/writers.cpp and, if it has a parser of
// its own, a target in tests/fuzz/targets.cpp.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/input.hpp"

namespace cuperturb {

struct Reader {
  std::string_view format;  ///< Its name in reports.
  std::string_view title;   ///< Its name in messages.
  std::string_view preset;  ///< What `run -p` takes for the profiler that writes it, if any.
  /// Whether content that begins so may be of this format.
  bool (*recognizes)(std::string_view first_bytes);
  /// Empty, with nothing taken from the input, if a closer look shows another format. Throws
  /// InputError for a trace that cannot be used.
  std::optional<ImportedTrace> (*read)(Input& input);
  bool can_be_a_rank = true;  ///< Otherwise a folder's files are not searched for it.
};

extern const Reader nsys_reader, nvprof_reader, kineto_reader, nsys_table_reader,
    nvprof_table_reader, cuda_profile_reader, simple_streams_reader;

/// Whether this is a regular file that the witness or the recorder wrote. A pipe is left unread.
[[nodiscard]] bool is_native_trace_file(const std::filesystem::path& path);

/// Reads a file, a pipe, or a folder with a trace for each rank. Throws InputError, saying what the
/// input is, if that is no trace with GPU work.
///
/// Several windows of one process, as a profiler's schedule leaves them, become one timeline.
/// Times are positive. They are the file's own, unless its clock counts from long ago.
ImportedTrace import_trace(const std::filesystem::path& path, const NsysExporter& exporter = {});

/// The times are the file's own. Throws NotATrace, which says what the file is, if no reader takes
/// it.
ImportedTrace read_trace_file(const Source& source, bool is_in_a_folder = false);

/// Empty for a format that no profiler writes, and for cuperturb's own.
[[nodiscard]] std::string_view preset_of_format(std::string_view format);

}  // namespace cuperturb
