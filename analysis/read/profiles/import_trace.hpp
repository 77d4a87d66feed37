// Reads a trace of another tool, or joins a folder of them.
#pragma once

#include <filesystem>

#include "analysis/model/imported_trace.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// Whether this is a regular file that the witness or the recorder wrote. A pipe is left unread.
[[nodiscard]] bool is_native_trace_file(const std::filesystem::path& path);

/// Reads a file, a pipe, or a folder with a trace for each rank. Throws InputError, saying what the
/// input is, if that is no trace with GPU work.
///
/// Several windows of one process, as a profiler's schedule leaves them, become one timeline.
/// Times are positive. They are the file's own, unless its clock counts from long ago.
ImportedTrace import_trace(const std::filesystem::path& path, const NsysExporter& exporter = {});

}  // namespace cuperturb
