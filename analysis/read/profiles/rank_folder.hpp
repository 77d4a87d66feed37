#pragma once

#include <filesystem>

#include "analysis/read/profiles/import_trace.hpp"

namespace cuperturb {

/// Joins the traces in a folder, one for each rank, into one. Several windows of one process, as a
/// profiler's schedule leaves them, become one timeline. Other files are passed over. Throws
/// InputError if there is no trace, or if they are of different tools.
ImportedTrace read_rank_folder(const std::filesystem::path& folder, const NsysExporter& exporter);

}  // namespace cuperturb
