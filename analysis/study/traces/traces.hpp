// The studies of one trace, and of two, which may be of different formats.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <vector>

#include "analysis/measure/profile.hpp"
#include "analysis/model/places.hpp"
#include "analysis/model/work.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// One process for each that the recorder traced. Its calls are the witness's where that watched
/// it too, and else the recorder's own.
std::shared_ptr<const Profile> profile_of(const TraceFolder& content, const std::string& path);

/// `path` is a trace or a folder of traces. Throws InputError.
std::shared_ptr<const Profile> open_profile(const std::filesystem::path& path,
                                            const AnalysisOptions& options);

/// `path` is a trace or a folder of traces, of any format. Throws InputError.
Study study_trace(const std::filesystem::path& path, const AnalysisOptions& options);
Study study_trace(const std::shared_ptr<const Profile>& profile);

/// One verdict of each kind, in which `before` is both the baseline and the reference.
Study study_traces(const std::shared_ptr<const Profile>& before,
                   const std::shared_ptr<const Profile>& after, const AnalysisOptions& options);

struct TraceCauses {
  /// The costliest first, each from the process where it costs most.
  std::vector<PricedCause> causes;
  std::vector<Message> remarks;
  GpuWork work;  ///< The bursts of the first process, without their GPU times.
};

/// `places` has one entry for each of the profile's processes.
TraceCauses find_causes(const Profile& profile, const std::deque<Places>& places);

/// The source of every figure that is read from a single trace.
inline constexpr const char* trace_source = "trace";

/// Adds its totals, what else it states, and the command that would run it again.
void add_summary(Study& study, const Profile& profile);

/// "cuperturb run -p nsys -- ./app"
std::string run_command_text(const std::vector<std::string>& command, const std::string& profiler);

}  // namespace cuperturb
