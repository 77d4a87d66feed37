// The profile that is to be corrected: a file, or what a profiled run left in its folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/imported_trace.hpp"
#include "analysis/model/message.hpp"
#include "analysis/model/run.hpp"
#include "analysis/model/trace.hpp"
#include "analysis/read/input.hpp"

namespace cuperturb {

struct CorrectionRequest {
  std::filesystem::path experiment;
  std::optional<std::filesystem::path> trace{};
  std::optional<std::string> profiler{};  ///< As the experiment names it.
  std::optional<int> rank{};
  NsysExporter export_nsys{};
};

/// Of that rank, under a launcher.
std::filesystem::path folder_of(const RunEntry& entry, const CorrectionRequest& request);

/// Its busiest process.
class GivenProfile {
 public:
  /// Throws InputError if there is none, or if it does not tell calls, work and their times.
  GivenProfile(const Experiment& plan, const CorrectionRequest& request);
  GivenProfile(const GivenProfile&) = delete;
  GivenProfile& operator=(const GivenProfile&) = delete;

  [[nodiscard]] const Trace& trace() const { return *trace_; }

  Source source;
  bool is_kineto = false;
  ImportedProcess process;  ///< Without a timeline, if the calls are the witness's.
  /// How many submits came before it, if it is of one of the experiment's runs.
  std::optional<std::size_t> submits_before;
  std::vector<Message> warnings;

 private:
  void read_file_at(const std::filesystem::path& file);
  void place_in(const Timeline& witnessed);
  void place_in_its_run(const Experiment& plan, const CorrectionRequest& request);
  bool take_from(const std::filesystem::path& folder, const Experiment& plan, const Arm& arm);

  Run run_;
  std::optional<Trace> trace_;
};

}  // namespace cuperturb
