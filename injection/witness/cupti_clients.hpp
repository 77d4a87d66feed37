// Noticing when a profiler that the program brings, such as torch.profiler, starts and stops.
#pragma once

#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {

/// Who is to answer dlsym for this name; null unless it is one of CUPTI's that are watched.
[[nodiscard]] Dlsym dlsym_for_cupti(const char* name, bool by_scope);

}  // namespace cuperturb::witness
