#pragma once

#include "analysis/model/run.hpp"

namespace cuperturb {

/// The run as if its processes had done only what they did in `window`. Canary probes and how the
/// run ended are facts of the whole process, and stay.
Run slice_of(Run run, Window window);

}  // namespace cuperturb
