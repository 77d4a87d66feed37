// The variables through which the driver and NVTX load a tool. Each holds one path.
#pragma once

#include <optional>
#include <string>

namespace cuperturb::recorder {

/// Points those that are unset at the recorder, unless another tool holds the driver's.
void claim_injection_variables();

/// If the driver will load another tool in place of the recorder, says so in words.
std::optional<std::string> other_injected_tool();

}  // namespace cuperturb::recorder
