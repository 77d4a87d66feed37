// What the findings mean for someone who has the profile open.
#pragma once

#include "tool/formats/outline/findings.hpp"

namespace cuperturb::outline {

/// What to trust in this profiler's profile, and what not. Whatever is open is in neither list.
/// Empty unless something is found that distorts a profile.
Prose trust_passages(const Report& report, const ProfilerSummary& profiler, Findings findings);

}  // namespace cuperturb::outline
