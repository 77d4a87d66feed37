// Rebuilds an experiment's timelines for its report.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/measure/correction/rebuilt_run.hpp"
#include "analysis/model/rebuilt.hpp"

namespace cuperturb {

/// Sets Sample::rebuilt, in each part and rank. A run that cannot be read again gets none.
void add_rebuilt(const std::filesystem::path& folder, const Experiment& plan,
                 std::vector<Sample>& runs);

/// Null if none of the arm's runs has one.
const Rebuilt* rebuilt_in(std::span<const Sample> runs, const Arm& arm);

/// The run whose rebuilt timeline is trusted and shows the most: a reference run, whose recorder
/// lengthens kernels least, else a profiled one. Null if there is none.
const Sample* best_rebuilt(std::span<const Sample> runs);

/// The timeline behind `sample.rebuilt`, which is too large to keep. Null if it has gone.
std::unique_ptr<const RebuiltRun> rebuild_again(const std::filesystem::path& folder,
                                                const Experiment& plan, const Sample& sample,
                                                const std::string& part, std::optional<int> rank);

}  // namespace cuperturb
