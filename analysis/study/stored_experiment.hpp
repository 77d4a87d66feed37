// Reads and measures the runs of an experiment. Under a launcher each rank is measured by itself,
// so no two ranks' clocks ever meet.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "analysis/study/study.hpp"

namespace cuperturb {

/// Throws InputError.
Sample measure_stored_run(const std::filesystem::path& experiment_folder,
                          const Experiment& experiment, const RunEntry& entry);

/// The experiment as one rank takes part in it: without a launcher, and with profilers that do
/// nothing if --ranks leaves it out.
Experiment experiment_of_rank(Experiment experiment, int rank);

/// What one rank did in each run. A run in which it left no result counts as interrupted.
std::vector<Sample> samples_of_rank(std::span<const Sample> runs, int rank);

/// What each run did in one part.
std::vector<Sample> samples_of_part(std::span<const Sample> runs, std::size_t part);

/// An experiment's folder, read and measured.
class StoredExperiment {
 public:
  /// Throws InputError if its plan cannot be read. A run that cannot is left out, with a warning.
  StoredExperiment(const std::filesystem::path& folder, const AnalysisOptions& options);

  [[nodiscard]] const Experiment& plan() const { return plan_; }
  /// On the part of that name; or, if it has no parts, on the whole under that name.
  [[nodiscard]] Study study(const std::string& workload = "") const;
  /// What each run did in that part, or in the whole.
  [[nodiscard]] std::vector<Sample> runs_of(const std::string& workload) const;

 private:
  std::filesystem::path folder_;
  Experiment plan_;
  std::optional<int> only_rank_;
  bool is_drawn_;
  std::vector<Sample> runs_;
  std::vector<Message> left_out_;
};

}  // namespace cuperturb
