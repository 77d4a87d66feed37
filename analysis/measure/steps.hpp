// From a trace to the steps of its loops.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/collection.hpp"
#include "analysis/model/places.hpp"
#include "analysis/model/steps.hpp"

namespace cuperturb {

/// The loops that matter, the one with the most time first. None if the program's time lies
/// elsewhere. `collection` is the profiler's window, if it has one.
std::vector<Steps> measure_steps(const Trace& trace, const Places& places, bool timeline_has_gaps,
                                 const std::optional<Collection>& collection = std::nullopt);

/// When the first of them has settled, and so where warm-up ends; zero without a loop.
Nanoseconds end_of_warm_up(const std::vector<Steps>& loops);

}  // namespace cuperturb
