// Compares two single traces, which may be of different formats.
#pragma once

#include <filesystem>

#include "cuperturb/analyze.hpp"

namespace cuperturb {

class Trace;

/// How the first warning begins if the two cannot be compared.
inline constexpr const char* other_work_warning = "The traces are not of the same work";

/// One finding of each kind.
Report compare_traces(const Trace& before, const Trace& after, const AnalysisOptions& options);

/// Each path is a trace or a folder of traces. Throws InputError.
Report compare_traces(const std::filesystem::path& before, const std::filesystem::path& after,
                      const AnalysisOptions& options);

}  // namespace cuperturb
