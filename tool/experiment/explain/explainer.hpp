#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuperturb {

/// Explains each profiler's gravest finding in the experiment in `folder`, by more experiments
/// within it. Returns false if it was interrupted; what it had learnt by then is kept. The
/// `launcher`, if it had one, is not stored with it.
bool explain_findings(const std::filesystem::path& folder,
                      const std::vector<std::string>& launcher);

}  // namespace cuperturb
