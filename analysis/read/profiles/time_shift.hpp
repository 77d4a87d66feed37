#pragma once

#include "analysis/model/imported_trace.hpp"

namespace cuperturb {

void shift_times(Timeline& timeline, Nanoseconds shift);

/// Moves a trace close to zero if its clock counts from long ago, or if it begins at or before
/// zero. The analysis takes zero for "never", and works out shares in doubles.
void bring_times_near_zero(ImportedTrace& trace);

}  // namespace cuperturb
