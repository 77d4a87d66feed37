// The report on one trace.
#pragma once

#include <filesystem>

#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

Report report_on(const Trace& trace, ViewDetail views = ViewDetail::none);

/// `path` is a trace or a folder of traces, of any format. Throws InputError.
Report report_trace(const std::filesystem::path& path, const AnalysisOptions& options);

}  // namespace cuperturb
