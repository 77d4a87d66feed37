// What the findings mean for someone who has the profile open.
#pragma once

#include "tool/formats/outline/findings.hpp"

namespace cuperturb::outline {

/// What to trust in this profiler's profile and what not, and how well it can be corrected.
/// Whatever is open is in neither list. Empty if there is no profile, and nothing is found that
/// distorts one.
Prose trust_passages(const Report& report, const ProfilerSummary& profiler);

/// Each row has a figure's name, its value as profiled, and its value as rebuilt.
std::vector<Row> rebuilt_rows(const ProfileFigures& profiled, const ProfileFigures& rebuilt);

/// The profile's figures beside the rebuilt ones, for the details.
Section rebuilt_section(const Report& report, const ProfilerSummary& profiler);

}  // namespace cuperturb::outline
