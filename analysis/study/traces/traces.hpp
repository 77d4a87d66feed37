// The studies of one trace, and of two, which may be of different formats.
#pragma once

#include <filesystem>
#include <memory>

#include "analysis/measure/profile.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// `path` is a trace or a folder of traces, of any format. Throws InputError.
Study study_trace(const std::filesystem::path& path, const AnalysisOptions& options);
Study study_trace(const std::shared_ptr<const Profile>& profile);

/// One verdict of each kind, in which `before` is both the baseline and the reference.
Study study_traces(const std::shared_ptr<const Profile>& before,
                   const std::shared_ptr<const Profile>& after, const AnalysisOptions& options);

/// The source of every figure that is read from a single trace.
inline constexpr const char* trace_source = "trace";

/// Adds its totals, what else it states, and the command that would run it again.
void add_summary(Study& study, const Profile& profile);

/// "cuperturb run -p nsys -- ./app"
std::string run_command_text(const std::vector<std::string>& command, const std::string& profiler);

}  // namespace cuperturb
