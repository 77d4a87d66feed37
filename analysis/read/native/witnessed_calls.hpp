// What the witness does not write down, since it follows from the order of its calls.
#pragma once

#include <vector>

#include "analysis/model/process_trace.hpp"

namespace cuperturb {

/// Gives each submit its number as its `correlation`.
void number_submits(std::vector<HostCall>& calls);

/// When the canary held the program up: a probe is an unbroken run of a tool's calls on one thread.
std::vector<Window> pauses_for(const std::vector<CanaryProbe>& probes,
                               const std::vector<HostCall>& calls);

}  // namespace cuperturb
