// The checks on two traces of the same work.
#pragma once

#include <optional>
#include <string>

#include "analysis/study/traces/trace_pair.hpp"

namespace cuperturb {

// What the order of events shows; one pair of traces is enough for these.
Finding judge_pair_serialization(const TracePair& pair);
Finding judge_pair_overlap_loss(const TracePair& pair);
Finding judge_pair_blocking(const TracePair& pair);
Finding judge_pair_work(const TracePair& pair);

// What rests on times, and is found only far beyond what two runs differ by anyway.
Finding judge_pair_kernel_time(const TracePair& pair);
Finding judge_pair_launch_cost(const TracePair& pair);
Finding judge_pair_starvation(const TracePair& pair);
/// `explained` is the share of the time that lost overlap accounts for.
Finding judge_slowdown(const std::optional<Paired>& times, double explained, double threshold);
Finding judge_speedup(const std::optional<Paired>& times, bool is_slower, bool gains_overlap);

/// Inconclusive, with the advice to run an experiment. `reason` continues "Cannot tell: ".
Finding beyond_two_traces(const std::string& reason);

}  // namespace cuperturb
