// The results of one machine side by side, before anything is judged.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/model/setting.hpp"
#include "analysis/stats/across_days.hpp"

namespace cuperturb {

/// One check of one profiler on one workload, which some side finds or leaves open.
struct CheckPair {
  std::string workload;
  std::string profiler;
  StoredVerdict before;
  StoredVerdict after;
  std::optional<Figure> ratio{};  ///< What its kind of finding costs, if that is measured.
};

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
  /// What failed, or what only one side measured, which must not pass a gate.
  std::vector<JudgedChange> gaps{};
  std::vector<Figure> figures{};  ///< Of the program itself.
  std::vector<CheckPair> checks{};
  std::vector<GrownCause> causes{};
  std::vector<SettingDifference> differences{};
  std::vector<Message> warnings{};
  CheckedCells cells{};

  /// Each counts by its weight.
  [[nodiscard]] std::size_t comparisons() const;
};

/// Whether it is one of the calls that `call_workload` is there to time.
inline bool is_timed_call(const FigureKey& figure) {
  return figure.workload == call_workload && figure.measure == Measure::call;
}

/// Its part of the chance that a whole comparison may take of finding a change falsely.
std::size_t weight_of(const FigureKey& figure);

/// The last of `before` gives the workloads, the profilers and the setting.
Pairing pair_results(std::span<const SmallResult> before, const SmallResult& after);

/// Adds the differences between the settings, and what they mean for the comparison.
void pair_settings(Pairing& pairing, std::span<const SmallResult> before, const SmallResult& after);
Message message_of(const SettingDifference& difference);

inline std::string gpu_model_of(const Setting& setting) {
  return value_in(setting, "gpu", "none or unknown");
}

}  // namespace cuperturb
