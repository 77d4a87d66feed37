// Reads the log of the command-line profiler that CUDA_PROFILE=1 switched on.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/model/imported_trace.hpp"

namespace cuperturb {

/// Empty if the decoded text holds no such log. Throws InputError if it holds one that cannot be
/// used; `origin` names the text in messages.
///
/// Each operation has its host call, unless the log lacks `cputime`. The log gives only a call's
/// duration, so all begin at zero. Without GPU timestamps the operations are laid end to end.
std::optional<ImportedTrace> parse_cuda_profile(std::string_view text, const std::string& origin);

}  // namespace cuperturb
