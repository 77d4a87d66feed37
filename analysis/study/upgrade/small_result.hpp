// All that a comparison needs of a suite result or an experiment, without traces or host names.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuperturb/analyze.hpp"

namespace cuperturb {

inline constexpr int small_result_format_version = 1;
/// A fleet is a folder of NODE/result.json, or of NODE/gpuN/result.json.
inline constexpr const char* small_result_file_name = "result.json";
/// Beside it, until the result is whole.
inline constexpr const char* saved_parts_folder_name = "unfinished";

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

/// One figure, in each run that has it.
struct Series {
  Measure measure = Measure::program_time;
  std::string name{};  ///< Empty if the measure says it all.
  std::vector<double> samples{};
  /// How much of it follows the host's speed, from 0 to 1. That part drifts; the GPU's hardly does.
  double host_share = 1;
};

/// What remains of a Finding.
struct StoredVerdict {
  FindingKind kind = FindingKind::slowdown;
  Status status = Status::inconclusive;
  bool needs_more_rounds = false;
  std::string summary{};  ///< Like the rest, kept only if it is found or inconclusive.
  std::string advice{};
  std::optional<double> program_cost{};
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
};

/// `folder` holds a suite result or an experiment. Throws InputError.
SmallResult make_small_result(const std::filesystem::path& folder,
                              const std::vector<Metric>& metrics = {});

std::string small_result_document(const SmallResult& result);
/// Throws InputError.
SmallResult read_small_result(const std::filesystem::path& file);

/// `path` itself, unless it is a folder.
std::filesystem::path small_result_file(const std::filesystem::path& path);
/// Whether `path` is a small result, under any name, or a folder that holds one.
[[nodiscard]] bool is_small_result(const std::filesystem::path& path);
/// The report on such a path, which has the verdicts but no breakdown. Throws InputError.
Report report_small_result(const std::filesystem::path& path, const AnalysisOptions& options);

}  // namespace cuperturb
