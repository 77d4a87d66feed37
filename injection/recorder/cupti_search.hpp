// Which libcupti to use: the program's own if it has one, loaded or not.
//
// In order: a copy that is loaded; CUPERTURB_CUPTI_PATH; one that the program ships, beside its
// libcudart or in a Python package; the program's library path; the one installed beside the
// recorder; the loader's cache. The last four prefer the major version of the program's libcudart,
// or else of the Toolkit that built the recorder. CUPTI 11.8 works only if it is loaded or named.
#pragma once

#include <string_view>

#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {

inline constexpr std::string_view cupti_stem = "libcupti";

/// Throws if there is none.
SharedLibrary load_cupti();

}  // namespace cuperturb::recorder
