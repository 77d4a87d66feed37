// A tracer notes only a call's name and times. The rest follows from the other records.
#pragma once

#include <vector>

#include "analysis/read/profiles/records.hpp"

namespace cuperturb {

/// Marks the driver calls that the runtime made. The calls are sorted.
void mark_nested_calls(Timeline& timeline);

/// Gives each call the stream, subject, kernel and amount of what shares its correlation. Marks the
/// calls that went into a graph, and the work that came out of one. The lists are sorted.
void link_calls(Timeline& timeline, std::vector<CallLink> links);

}  // namespace cuperturb
