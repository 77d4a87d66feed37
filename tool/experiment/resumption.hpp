// Picking up an experiment that did not finish, or that is to get more rounds.
#pragma once

#include <filesystem>
#include <optional>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// What may differ from the stored experiment.
struct Resumption {
  std::optional<double> max_seconds;
  std::vector<std::string> launcher;
  std::optional<int> runs;  ///< The new number of rounds in all.
};

/// Throws InputError unless `folder` holds an experiment with rounds left to run.
Experiment read_unfinished(const std::filesystem::path& folder, const Resumption& resumption);

/// Takes the runs of an unfinished round out of the experiment. Their folders stay.
void discard_unfinished_round(Experiment& experiment, const std::filesystem::path& folder);

/// Changes to the folder in which the experiment's runs started. Throws InputError.
void enter_working_folder(const Experiment& experiment, const std::filesystem::path& folder);

}  // namespace cuperturb
