#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cuperturb {

/// The file that exec would run for `name`, searching PATH if it has no slash.
std::optional<std::filesystem::path> find_executable(const std::string& name);

/// Throws an InputError that says why `name` cannot be run. `what` is "program" or "profiler".
void require_executable(const std::string& name, const std::string& what);

}  // namespace cuperturb
