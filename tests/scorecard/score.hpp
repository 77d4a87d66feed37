// Holds the analyzer's verdicts on suite results against the truth.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuperturb::testing {

/// How many checks of one kind there were, and a line for each that went wrong.
struct Tally {
  int checks = 0;
  std::vector<std::string> faults;

  void add(bool is_fault, const std::string& line);
};

struct Score {
  int cells = 0;
  int innocent_cells = 0;
  Tally false_blame;      ///< Absent, but found.
  Tally misses;           ///< Present, but not found.
  Tally twofold_misses;   ///< The same, where the workload takes at least twice as long.
  Tally inconclusive;     ///< Of the structural checks.
  Tally kernels_at_once;  ///< Estimates that are off by more than a tenth.
  double worst_estimate = 0;
  Tally causes_unnamed;  ///< Not first on the workload of that name.
  Tally causes_left;     ///< Still named with --fix.

  void add_suite(const std::filesystem::path& folder);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool meets_targets() const;
};

}  // namespace cuperturb::testing
