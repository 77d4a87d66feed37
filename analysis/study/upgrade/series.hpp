// From an experiment's runs to the series of a small result.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/model/small_result.hpp"
#include "analysis/study/stored_experiment.hpp"

namespace cuperturb {

/// The program's figures without a profiler.
std::vector<Series> series_of(const Experiment& experiment, std::span<const Sample> runs);

/// All of a workload that is not words, and why it was not measured, if it was not.
std::pair<WorkloadResult, Message> measure_workload(const StoredExperiment& experiment,
                                                    const std::filesystem::path& folder,
                                                    const std::string& name);

/// From the stored ratios alone, since the baseline's samples need not be of the same rounds.
std::optional<Evidence> program_time_ratio(const ProfilerResult& profiler);

/// What a bundled workload measures better than the witness and the recorder can: the latency of
/// single calls, and the points of a curve. `outputs` are what its process printed in each run.
std::vector<Series> series_printed_by(const std::string& workload,
                                      std::span<const std::string> outputs);

/// The curve and the parameter in a name such as "threads_16".
std::optional<std::pair<std::string, int>> curve_point_named(const std::string& name);

}  // namespace cuperturb
