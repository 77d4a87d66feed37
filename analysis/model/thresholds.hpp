// The numbers that verdicts and causes turn on. thresholds.def is the table.
#pragma once

#include "analysis/model/time.hpp"

namespace cuperturb {

struct Thresholds {
#define CUPERTURB_THRESHOLD(type, name, value, origin) type name = value;
#include "analysis/model/thresholds.def"
#undef CUPERTURB_THRESHOLD
};

/// Only the test that moves each of them writes to this.
inline constinit Thresholds thresholds;

}  // namespace cuperturb
