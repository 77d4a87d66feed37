// Reads what the CUDA SDK's simpleStreams sample prints.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/model/imported_trace.hpp"

namespace cuperturb {

/// Empty if the decoded text holds no such output. Throws InputError if it lacks one of the four
/// times, or holds several runs; `origin` names the text in messages.
std::optional<ImportedTrace> parse_simple_streams(std::string_view text, const std::string& origin);

}  // namespace cuperturb
