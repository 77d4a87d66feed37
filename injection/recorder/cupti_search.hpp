// Which libcupti to use: the program's own if it has one, loaded or not.
#pragma once

#include <string_view>

#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {

inline constexpr std::string_view cupti_stem = "libcupti";

/// Throws if there is none.
SharedLibrary load_cupti();

}  // namespace cuperturb::recorder
