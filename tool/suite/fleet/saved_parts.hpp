// The finished experiments of an unfinished result. They lie beside it and not with their traces,
// since a requeued job may find its scratch space wiped.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/read/stored/documents.hpp"
#include "tool/suite/fleet/node_state.hpp"
#include "tool/suite/suite_plan.hpp"

namespace cuperturb {

class SavedParts {
 public:
  /// Discards those of another plan, driver, GPU or environment. Throws InputError.
  SavedParts(const std::filesystem::path& result_folder, const SuitePlan& plan,
             const NodeState& state);

  [[nodiscard]] bool discarded_some() const { return discarded_some_; }
  /// Empty if it was not saved or is damaged.
  [[nodiscard]] std::optional<SmallResult> find(const SuiteEntry& entry) const;
  void save(const SuiteEntry& entry, const SmallResult& part) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const SuiteEntry& entry) const;

  std::filesystem::path folder_;
  std::string fingerprint_;
  bool discarded_some_ = false;
};

void remove_saved_parts(const std::filesystem::path& result_folder);

/// One result from those of a suite's experiments, of which there is at least one.
SmallResult joined_parts(std::vector<SmallResult> parts);

}  // namespace cuperturb
