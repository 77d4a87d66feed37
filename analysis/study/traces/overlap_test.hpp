// Reads and compares the results of the CUDA SDK's simpleStreams.
#pragma once

#include <optional>
#include <string>

#include "analysis/model/imported_trace.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// The part of the shorter of copying and computing that streams hid.
double overlap_share_of(const OverlapTest& test);

/// Adds the share, the figures and what they mean.
void describe_overlap_test(const OverlapTest& test, TraceSummary& summary);

/// Why the two are not of the same work; absent if they are.
std::optional<std::string> difference_in_work(const OverlapTest& before, const OverlapTest& after);

/// The verdict on `overlap-loss`.
Finding judge_overlap_tests(const OverlapTest& before, const OverlapTest& after, double threshold);

}  // namespace cuperturb
