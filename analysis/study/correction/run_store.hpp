// The stored runs of one experiment, as far as they concern one of its parts or ranks.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "analysis/model/experiment.hpp"
#include "analysis/model/run.hpp"

namespace cuperturb {

class RunStore {
 public:
  /// Points to the plan.
  RunStore(std::filesystem::path experiment, const Experiment& plan, std::optional<int> rank)
      : experiment_(std::move(experiment)), plan_(plan), rank_(rank) {}

  [[nodiscard]] const Experiment& plan() const { return plan_; }
  [[nodiscard]] std::filesystem::path folder_of(const RunEntry& entry) const;
  /// The whole run if `part` is empty. Absent if it left no result, or did not finish that part.
  /// Throws InputError.
  std::optional<Run> read(const RunEntry& entry, const std::string& part);

 private:
  std::filesystem::path experiment_;
  const Experiment& plan_;
  std::optional<int> rank_;
  std::map<std::string, Run> shared_;  // by parts, which would each read them again
};

}  // namespace cuperturb
