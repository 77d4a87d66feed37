#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "analysis/model/sample.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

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
