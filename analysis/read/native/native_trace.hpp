// Reads the files that the witness and the recorder write.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/process_trace.hpp"

namespace cuperturb {

/// Keeps a time from a damaged file in a range where sums of durations cannot overflow.
inline Nanoseconds plausible_time(double nanoseconds) {
  constexpr double thirty_years = 1e18;
  const double time = std::clamp(nanoseconds, -thirty_years, thirty_years);
  // std::llround would be a library call, twice for each record.
  return static_cast<Nanoseconds>(time + std::copysign(0.5, time));
}

[[nodiscard]] bool is_native_trace(std::string_view first_bytes);

/// Keeps whatever is whole in a damaged trace. Throws InputError if the bytes are no trace, or
/// one of a later major version; `origin` names them in the message.
ProcessTrace parse_native_trace(std::string_view bytes, const std::string& origin);

ProcessTrace read_native_trace(const std::filesystem::path& file);

struct TraceFolder {
  std::vector<ProcessTrace> traces;     ///< Oldest first.
  std::vector<std::string> unreadable;  ///< One message for each file that had to be left out.
};

/// The traces of processes that have nothing to tell but when they ran, gzipped one after another.
inline constexpr const char* quiet_traces_file_name = "quiet.cptraces";

TraceFolder read_trace_folder(const std::filesystem::path& folder);

}  // namespace cuperturb
