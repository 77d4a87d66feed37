// Opens a trace of any format. cuperturb's own then stand beside those of other tools.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "analysis/measure/profile.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// What the witness and the recorder left at `path`; absent if it is not theirs.
std::optional<TraceFolder> read_native_traces(const std::filesystem::path& path);

/// All of the traces, as one program.
Program program_in(const TraceFolder& content);

/// What is wrong with them.
std::vector<Message> native_warnings(const TraceFolder& content);

/// One process for each that the recorder traced. Its calls are the witness's where that watched
/// it too, and else the recorder's own.
std::shared_ptr<const Profile> profile_of(const TraceFolder& content, const std::string& path);

/// `path` is a trace or a folder of traces. Throws InputError.
std::shared_ptr<const Profile> open_profile(const std::filesystem::path& path,
                                            const AnalysisOptions& options);

}  // namespace cuperturb
