// The formats that people copy from a terminal: CUDA_PROFILE logs and the output of simpleStreams.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/model/imported_trace.hpp"

namespace cuperturb {

inline constexpr std::size_t largest_pasted_text = std::size_t{256} << 20U;

/// Takes a file's bytes in any encoding. Empty if they hold neither format. Throws InputError if
/// they hold one that cannot be used; `origin` names them in messages.
std::optional<ImportedTrace> parse_pasted_text(std::string bytes, const std::string& origin);

}  // namespace cuperturb
