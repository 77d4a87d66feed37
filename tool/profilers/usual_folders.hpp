#pragma once

#include <optional>
#include <string>

namespace cuperturb {

/// How to start `program`: its own name if that works; else, for one of NVIDIA's tools, its path in
/// the newest of the usual install folders. Absent if it is in neither.
std::optional<std::string> locate_tool(const std::string& program);

}  // namespace cuperturb
