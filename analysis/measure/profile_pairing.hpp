// Ties a profiler's own trace to the witness's trace of the same run.
//
// The two share no ids and no clock, and the profile may hold only a window of a loop that repeats
// the same launches. But no two steps have the same gaps between their launches, so those gaps say
// where the profile begins. From there each call is paired with the one that was under way with it.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/model/trace.hpp"

namespace cuperturb {

struct PairedSubmit {
  const HostCall* witnessed = nullptr;
  const HostCall* profiled = nullptr;
};

/// In the order of the profile's calls, of which only those with GPU work are paired. Empty unless
/// nearly all its launches are, as when it is of another run.
std::vector<PairedSubmit> pair_submits(const Timeline& witnessed, const Trace& profile);

/// The profile's GPU work on the witness's clock, as format::Source::profiler describes it. Absent
/// if the two cannot be paired, or if the profile's own clocks disagree.
std::optional<ProcessTrace> tie_to_witness(const ProcessTrace& witness, const Trace& profile);

/// Adds a further window of the same process.
void add_tied_window(ProcessTrace& tied, const ProcessTrace& window);

}  // namespace cuperturb
