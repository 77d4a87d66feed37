// How the witness gets between NVTX and its tool.
//
// At its first call, each module that embeds NVTX opens the library that NVTX_INJECTION64_PATH
// names, asks dlsym for its initializer, and lets that fill the module's callback slots.
#pragma once

#include <string_view>

namespace cuperturb::witness::nvtx {

inline constexpr std::string_view initializer_name = "InitializeInjectionNvtx2";

/// False if the environment tells the witness to leave NVTX alone.
[[nodiscard]] bool is_watched();

/// The witness's path, for NVTX to open when there is no tool. Null if it is not known.
[[nodiscard]] const char* own_path();

/// Stands in for dlsym: gives an initializer that runs the library's and then wraps the slots.
[[nodiscard]] void* find_initializer(void* library, const char* name);

}  // namespace cuperturb::witness::nvtx
