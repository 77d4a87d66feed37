// Reads the traces of other tools. The reader is chosen by a file's content, never by its name.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "analysis/model/imported_trace.hpp"
#include "analysis/read/profiles/limits.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// Whether this is a regular file that the witness or the recorder wrote. A pipe is left unread.
[[nodiscard]] bool is_native_trace_file(const std::filesystem::path& path);

/// Reads a file, a pipe, or a folder with a trace for each rank. Throws InputError, saying what the
/// input is, if that is no trace with GPU work.
///
/// Times are positive. They are the file's own, unless its clock counts from long ago.
ImportedTrace import_trace(const std::filesystem::path& path, const NsysExporter& exporter = {});

/// The same for a file's bytes; `origin` names them in messages.
ImportedTrace import_trace_bytes(std::string_view bytes, const std::string& origin,
                                 const ImportLimits& limits = {});

}  // namespace cuperturb
