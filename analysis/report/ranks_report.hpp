#pragma once

#include <optional>
#include <span>

#include "analysis/measure/run_digest.hpp"

namespace cuperturb {

/// On an experiment under a launcher: on all ranks together, or in full on `only_rank`. Throws
/// InputError if there is no such rank.
Report report_ranks(const Experiment& experiment, std::span<const Sample> runs,
                    std::optional<int> only_rank);

}  // namespace cuperturb
