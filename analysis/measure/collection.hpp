// Finds the time in which a profiler with a window collected.
#pragma once

#include <optional>

#include "analysis/measure/program.hpp"
#include "analysis/model/collection.hpp"
#include "analysis/model/profiler_window.hpp"

namespace cuperturb {

/// Absent if the window never opened.
std::optional<Collection> find_collection(const Run& run, const Program& program,
                                          const ProfilerWindow& window);

/// Whether the profiler killed the program because its window had closed.
[[nodiscard]] bool was_ended_by_profiler(const Run& run, const Program& program,
                                         const Collection& collection);

}  // namespace cuperturb
