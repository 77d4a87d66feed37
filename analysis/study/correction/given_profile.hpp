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
#include "analysis/study/correction/run_store.hpp"

namespace cuperturb {

struct CorrectionRequest {
  std::filesystem::path experiment;
  std::optional<std::filesystem::path> trace{};
  std::optional<std::string> profiler{};  ///< As the experiment names it.
  std::optional<int> rank{};
  NsysExporter export_nsys{};
};

/// Its busiest process.
class GivenProfile {
 public:
  /// Throws InputError if there is none, or if it does not tell calls, work and their times.
  GivenProfile(RunStore& store, const CorrectionRequest& request);
  /// What one run left of one part, or of the whole; for a baseline run, of its traced end. It
  /// needs no other tool. Throws InputError.
  GivenProfile(RunStore& store, const RunEntry& entry, const std::string& part);
  GivenProfile(const GivenProfile&) = delete;
  GivenProfile& operator=(const GivenProfile&) = delete;

  [[nodiscard]] bool exists() const { return trace_.has_value(); }
  [[nodiscard]] const Trace& trace() const { return *trace_; }

  Source source;
  bool is_kineto = false;
  ImportedProcess process;  ///< Without a timeline, if the calls are the witness's.
  /// How many submits came before it, if it is of one of the experiment's runs.
  std::optional<std::size_t> submits_before;
  bool has_probes = false;  ///< Whether the canary probed in its run.
  std::vector<Message> warnings;

 private:
  void read_file_at(const std::filesystem::path& file);
  void place_in(const Timeline& witnessed);
  void place_in_its_run(RunStore& store);
  enum class Files { any, only_json };
  bool take_from(RunStore& store, const RunEntry& entry, const std::string& part, Files files);

  Run run_;
  std::optional<Trace> trace_;
};

}  // namespace cuperturb
