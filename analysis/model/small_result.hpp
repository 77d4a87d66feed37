// All that a comparison needs of a suite result or an experiment, without traces or host names.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuperturb/report.hpp"

namespace cuperturb {

/// The bundled workload that is made to compare the cost of calls between processes.
inline constexpr const char* call_workload = "api-latency --spread";

/// In the order of `measure_traits`.
enum class Measure {
  program_time,
  bursts,   ///< The spans of all bursts together.
  overlap,  ///< Kernels and copies at once.
  launch_cost,
  call,
  setup_call,  ///< One that is made only a few times, or that enters the operating system.
  kernel,
  curve_point,
  printed_cost,  ///< A figure of --metric.
  printed_rate,  ///< The same where more is better.
  process_time,
};

/// Figures of one class drift about equally between two visits to a machine.
enum class DriftClass {
  gpu,    ///< What the GPU does by itself.
  host,   ///< Totals that the host's speed sets.
  call,   ///< One kind of call that is made often, or a launch.
  setup,  ///< One that is rare, or whose work is the operating system's.
};

struct MeasureTraits {
  const char* name;   ///< As it is stored.
  const char* label;  ///< The subject, in reports and policies, of a series that has no name.
  const char* unit;
  const char* source;
  DriftClass host_part = DriftClass::host;  ///< Of the part that follows the host's speed.
  bool higher_is_better = false;
};

inline constexpr auto measure_traits = std::to_array<MeasureTraits>({
    {"program-time", program_time_metric, "ns", "witness"},
    {"bursts", "time in bursts", "ns", "witness"},
    {"overlap", "work at once", "kernels", "recorder", DriftClass::host, true},
    {"launch-cost", "cost of a launch", "ns", "witness", DriftClass::call},
    {"call", "host calls", "ns", "witness", DriftClass::call},
    {"setup-call", "set-up calls", "ns", "witness", DriftClass::setup},
    {"kernel", "kernel times", "ns", "recorder"},
    {"curve-point", "memory curves", "ns", "program"},
    {"printed-cost", "printed figures", "", "program"},
    {"printed-rate", "printed figures", "", "program", DriftClass::host, true},
    {"process-time", "process time", "ns", "supervisor"},
});

inline const MeasureTraits& traits_of(Measure measure) {
  return measure_traits.at(static_cast<std::size_t>(measure));
}

/// One figure, in each run that has it.
struct Series {
  Measure measure = Measure::program_time;
  std::string name{};  ///< Empty if the measure says it all.
  std::vector<double> samples{};
  /// How much of it follows the host's speed, from 0 to 1. That part drifts; the GPU's hardly does.
  double host_share = 1;
  std::uint64_t calls = 0;  ///< Of a set-up call, in one run; zero if that is unknown.
};

/// What remains of a Finding.
struct StoredVerdict {
  FindingKind kind = FindingKind::slowdown;
  Status status = Status::inconclusive;
  bool needs_more_rounds = false;
  std::string summary{};  ///< Like the rest, kept only if it is found or inconclusive.
  std::string advice{};
  std::optional<double> program_cost{};
  bool is_harmless = false;
};

struct ProfilerResult {
  std::string name;
  std::vector<StoredVerdict> verdicts{};
  std::vector<Series> ratios{};  ///< Profiled over baseline, in each round.
  bool is_simulation = false;
};

struct WorkloadResult {
  enum class State { measured, failed, missing };

  std::string name;
  State state = State::measured;
  std::string problem{};         ///< Why it was not measured.
  std::vector<Series> series{};  ///< Without a profiler.
  std::vector<ProfilerResult> profilers{};
  std::vector<Cause> causes{};
  std::string stop_reason{};
  std::string command{};  ///< Empty for a bundled workload, whose name says it all.
  std::vector<double>
      submits{};  ///< In each baseline run of a user's program, unless it was stopped.
  std::vector<double> host_probes{};  ///< In each baseline run, in nanoseconds.
};

struct SmallResult {
  bool is_suite = true;
  std::string started{};
  double seconds = 0;
  double threshold_percent = 0;
  Setting setting{};
  std::vector<std::string> profilers{};
  std::vector<WorkloadResult> workloads{};
  std::vector<std::string> warnings{};
  /// Why nothing could be run, such as a GPU that does not answer; else empty.
  std::string failure{};
  /// The names of the metrics that were looked for. They are not stored.
  std::set<std::string> metrics{};
  /// Of a driver trial: the same under each driver on trial, whose runs alternated with these.
  std::vector<SmallResult> candidates{};
  std::string driver{};  ///< The name of such a driver; else empty.
};

/// Null if there is none.
template <typename Item>
const Item* item_named(const std::vector<Item>& items, const std::string& name) {
  const auto item = std::ranges::find(items, name, &Item::name);
  return item == items.end() ? nullptr : &*item;
}

}  // namespace cuperturb
