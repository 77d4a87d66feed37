#pragma once

#include <filesystem>

namespace cuperturb {

/// Explains each profiler's gravest finding in the experiment in `folder`, by more experiments
/// within it. Returns false if it was interrupted; what it had learnt by then is kept.
bool explain_findings(const std::filesystem::path& folder);

}  // namespace cuperturb
