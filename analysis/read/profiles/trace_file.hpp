// Hands one file to the reader that its content calls for.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/read/profiles/import_trace.hpp"

namespace cuperturb {

struct TraceFile {
  std::string origin;            ///< Names it in messages.
  std::filesystem::path path{};  ///< Empty if `bytes` holds the content.
  std::string_view bytes{};
  NsysExporter exporter{};
  ImportLimits limits{};
  /// Otherwise text that is no JSON is not searched for a log.
  bool may_be_pasted = true;
};

/// The times are the file's own. Throws NotATrace, or InputError for a trace that cannot be used.
ImportedTrace read_trace_file(const TraceFile& file);

}  // namespace cuperturb
