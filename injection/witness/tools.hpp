// Recognizing profilers inside the process, by the names of their libraries.
#pragma once

#include <string_view>

namespace cuperturb::witness {

/// Whether this thread works for a profiler or the canary. Threads that it starts inherit this.
inline constinit thread_local bool thread_serves_tool = false;

[[nodiscard]] bool is_tool_library(std::string_view file_name);

/// Writes a notice for each profiler library that has arrived since the last look.
void look_for_tools();

/// Whether the address lies in a library that look_for_tools() has found.
[[nodiscard]] bool is_tool_code(const void* address);

void forget_tools();

}  // namespace cuperturb::witness
