#pragma once

#include "analysis/model/places.hpp"
#include "analysis/model/work.hpp"

namespace cuperturb {

/// Adds one process's calls and work.
void add_totals(Totals& totals, const Trace& trace, const Places& places);

}  // namespace cuperturb
