#pragma once

#include <optional>
#include <string>

namespace cuperturb {

/// How to start `program`: its own name if that works; else its path in the newest of the usual
/// install folders of NVIDIA's tools. Absent if it is in neither.
std::optional<std::string> locate_tool(const std::string& program);

}  // namespace cuperturb
