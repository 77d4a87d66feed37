// What changed across a driver upgrade, or between the drivers of a trial.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuperturb/evidence.hpp"

namespace cuperturb {

enum class Question {
  program,       ///< Did the program itself change?
  interference,  ///< Did what a profiler does to it change?
};

enum class Direction { appeared, fixed, worse, better, same };

std::string_view name_of(Question question);
/// `appeared` is spelled "new".
std::string_view name_of(Direction direction);

struct Change {
  Question question = Question::program;
  std::string subject;  ///< What was measured, such as "program time" or a call's name.
  std::string kind;     ///< The name of a FindingKind.
  Direction direction = Direction::same;
  Status status = Status::inconclusive;
  std::string summary{};
  std::string workload{};
  std::string profiler{};
  std::string node{};  ///< In a fleet: a Slurm host list of the nodes that show it.
  /// Of interference, the two values are ratios of profiled to baseline, with the unit "ratio".
  std::optional<Evidence> evidence{};
  /// The drift that is allowed on top of the threshold, as a share, and where it comes from.
  std::optional<double> allowance{};
  std::string allowance_source{};
  std::optional<std::string> accepted{};  ///< The policy's reason, if it accepts this change.
  std::string advice{};
  /// The subject of the change that this one results from, which comes earlier; else empty.
  std::string follows{};
  /// Inconclusive from noise alone, with no sign of harm, so it trips no gate.
  bool is_noise = false;
  std::vector<double> before_samples{};  ///< One for each run; none in a fleet.
  std::vector<double> after_samples{};
  bool is_harmless = false;  ///< It costs the program nothing, so it trips no gate.
  /// The kinds of finding that would name it if a profiler did it. A gate knows it by those too.
  std::vector<std::string> like{};
  std::string driver{};  ///< In a trial: the name of the one that brings it.

  /// Whether it is found, and for the worse. A policy may still accept it.
  [[nodiscard]] bool is_harmful() const {
    return status == Status::found && !is_harmless && direction != Direction::fixed &&
           direction != Direction::better;
  }
};

/// A kernel's time against one parameter, such as the threads in a block.
struct Curve {
  struct Point {
    int parameter = 0;
    double before_ns = 0;
    double after_ns = 0;
    Direction direction = Direction::same;
  };

  std::string workload;
  std::string name;  ///< Such as "threads" or "double".
  std::vector<Point> points{};
  std::string driver{};  ///< As in a Change.
};

struct SettingDifference {
  std::string name;
  std::string before;  ///< Empty if it was not set or is unknown.
  std::string after;
  bool belongs_to_driver = false;
};

/// The nodes of a fleet that have one model of GPU.
struct GpuModelSummary {
  std::string gpu;
  int nodes = 0;
  int controls = 0;
  int failing = 0;
  std::vector<Evidence> measurements{};  ///< Medians over its nodes.
};

/// Each text is a Slurm host list, such as "gpu[01-04,17]".
struct FleetSummary {
  std::vector<GpuModelSummary> models;
  std::string outliers;
  std::string failing;
  std::string missing;
  std::string controls;
};

struct TriedDriver {
  std::string name;
  std::string library;  ///< The file name of the libcuda that its runs loaded.
  std::string cuda;     ///< The newest version of CUDA that it supports.
};

struct UpgradeSummary {
  std::vector<std::string> before;
  std::string after;
  double threshold_percent = 0;
  Setting before_setting{};
  Setting after_setting{};
  std::vector<SettingDifference> setting_differences{};
  std::vector<Change> changes{};  ///< The gravest first.
  std::optional<FleetSummary> fleet{};
  std::string verdict{};  ///< The answer in a sentence or two.
  std::vector<Curve> curves{};
  std::string headline{};  ///< The sentence that `verdict` begins with, if it has a title.
  std::vector<TriedDriver> drivers{};  ///< Of a trial, with the installed one first; else empty.

  [[nodiscard]] bool is_trial() const { return !drivers.empty(); }
  [[nodiscard]] bool tries_several() const { return drivers.size() > 2; }
};

}  // namespace cuperturb
