// A single trace of any format, made ready for the digest.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/work_links.hpp"
#include "analysis/model/imported_trace.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/study/traces/launch_census.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

struct LinkedTimeline {
  const ImportedProcess& process;
  const Timeline& timeline;
  WorkLinks links;
  LaunchCensus census{};
  /// Its calls and its work lie on one clock, so it can be cut into bursts.
  bool has_bursts = false;
};

class Trace {
 public:
  Trace(ImportedTrace source, std::string path);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const ImportedTrace& source() const { return source_; }
  /// Those that have GPU work.
  [[nodiscard]] const std::vector<LinkedTimeline>& processes() const { return processes_; }
  /// Of all of them together.
  [[nodiscard]] const LaunchCensus& census() const { return census_; }

  [[nodiscard]] bool can_tell(bool Abilities::*ability) const;
  [[nodiscard]] bool has_bursts() const;
  /// The traced program's, or a placeholder for it.
  [[nodiscard]] std::vector<std::string> command() const;
  /// The preset of `cuperturb run` for the tool that made the trace; empty for the default.
  [[nodiscard]] std::string profiler() const;

 private:
  ImportedTrace source_;
  std::string path_;
  std::vector<LinkedTimeline> processes_;
  LaunchCensus census_;
};

/// What the witness and the recorder left at `path`; absent if it is not theirs.
std::optional<TraceFolder> read_native_traces(const std::filesystem::path& path);

/// Reads a trace or a folder of traces, of any format. Throws InputError.
Trace load_trace(const std::filesystem::path& path, const AnalysisOptions& options);

}  // namespace cuperturb
