// torch.profiler, turned on in an unmodified script by torch_hook/sitecustomize.py.
#pragma once

#include <cstdint>

#include "analysis/model/experiment.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {

/// Throws InputError if the hook is not installed.
Profiler torch_profiler();

/// `launches` is how many the program makes in all.
void add_torch_profiler(Environment& variables, std::uint64_t launches);

}  // namespace cuperturb
