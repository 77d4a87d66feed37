// The results of one machine side by side, before anything is judged.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/study/upgrade/measures.hpp"
#include "analysis/study/upgrade/shift.hpp"

namespace cuperturb {

/// A series that both sides have.
struct Figure {
  FigureKey key;
  double host_share = 1;
  Shift shift;
  std::vector<double> before_samples{};
  std::vector<double> after_samples{};

  /// The shift's size, with the sign turned so that worse is above zero.
  [[nodiscard]] double harm() const {
    return traits_of(key.measure).higher_is_better ? -shift.size : shift.size;
  }
};

/// One check of one profiler on one workload, which some side finds or leaves open.
struct CheckPair {
  std::string workload;
  std::string profiler;
  StoredVerdict before;
  StoredVerdict after;
  std::optional<Figure> ratio{};  ///< What its kind of finding costs, if that is measured.
};

/// Whether it is a plain fact, and no matter of degree.
[[nodiscard]] bool is_categorical(FindingKind kind);
[[nodiscard]] bool is_lost_overlap(FindingKind kind);

/// A cause that AFTER has and that cost less BEFORE, or nothing.
struct GrownCause {
  std::string workload;
  Cause cause;
  bool is_new = true;
  double added_ns = 0;
};

/// Workloads and profilers that both sides have. No profiler stands for the program itself.
using CheckedCells = std::set<std::pair<std::string, std::string>>;

struct Pairing {
  std::vector<Change> gaps;     ///< What failed, or lacks on a side. These need no statistics.
  std::vector<Figure> figures;  ///< Of the program itself.
  std::vector<CheckPair> checks;
  std::vector<GrownCause> causes;
  std::vector<SettingDifference> differences;
  std::vector<std::string> warnings;
  CheckedCells cells;

  [[nodiscard]] std::size_t comparisons() const { return figures.size() + checks.size(); }
};

/// The last of `before` gives the workloads, the profilers and the setting.
Pairing pair_results(std::span<const SmallResult> before, const SmallResult& after);

/// A change that needs no statistics.
Change gap_of(FindingKind kind, Status status, std::string subject, std::string summary);

}  // namespace cuperturb
