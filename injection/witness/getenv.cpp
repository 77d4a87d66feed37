// Interposes getenv, to name the witness as NVTX's tool where there is no other.
//
// Setting the variable instead would pass it on to every child, where a profiler's launcher could
// take it for the user's choice and leave it in place.
#include "injection/witness/getenv.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "injection/witness/modules.hpp"
#include "injection/witness/nvtx_attachment.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness {
namespace {

using Getenv = char* (*)(const char*);

/// Allocators and sanitizers call getenv while they start, when dlsym is not yet safe.
char* search_environment(const char* name) {
  const std::size_t length = std::strlen(name);
  for (char** entry = environ; length != 0 && entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
      return *entry + length + 1;
    }
  }
  return nullptr;
}

constinit std::atomic<Getenv> next_getenv{search_environment};

/// A profiler that asks wants to know whether the variable is free.
bool is_profiler(const void* caller) {
  constexpr std::array<std::string_view, 4> launchers{"nsys", "ncu", "compute-sanitizer",
                                                      "TreeLauncher"};
  const std::string_view program = program_invocation_short_name;
  return is_tool_library(module_at(caller).file_name) ||
         std::any_of(launchers.begin(), launchers.end(),
                     [&](std::string_view launcher) { return program.starts_with(launcher); });
}

}  // namespace

void find_next_getenv() {
  if (void* const found = next_symbol("getenv")) {
    next_getenv = reinterpret_cast<Getenv>(found);
  }
}

CUPERTURB_INTERPOSER char* getenv(const char* name) noexcept {
  char* const value = next_getenv.load(std::memory_order_relaxed)(name);
  if (value != nullptr || name[0] != 'N' || std::strcmp(name, "NVTX_INJECTION64_PATH") != 0 ||
      !nvtx::is_watched() || is_profiler(__builtin_return_address(0))) {
    return value;
  }
  return const_cast<char*>(nvtx::own_path());
}

}  // namespace cuperturb::witness
