// Recognizing profilers inside the process, by the names of their libraries.
#pragma once

#include <array>
#include <atomic>
#include <string_view>

#include "injection/witness/modules.hpp"

namespace cuperturb::witness {

namespace tools_detail {
/// An element is complete before the count that includes it is stored.
inline constinit std::array<Module, 16> found_tools{};
inline constinit std::atomic<std::size_t> found_tool_count{0};
}  // namespace tools_detail

/// Whether this thread works for a profiler or the canary. Threads that it starts inherit this.
inline constinit thread_local bool thread_serves_tool = false;

[[nodiscard]] bool is_tool_library(std::string_view file_name);

/// Writes a notice for each profiler library that has arrived since the last look.
void look_for_tools();

/// Whether the address lies in a library that look_for_tools() has found.
[[nodiscard]] inline bool is_tool_code(const void* address) {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  for (std::size_t index = tools_detail::found_tool_count; index-- != 0;) {
    const Module& tool = tools_detail::found_tools[index];
    if (tool.begin <= place && place < tool.end) {
      return true;
    }
  }
  return false;
}

void forget_tools();

}  // namespace cuperturb::witness
