#pragma once

#include "analysis/measure/program.hpp"
#include "analysis/model/thread_masks.hpp"

namespace cuperturb {

ThreadMasks thread_masks_of(const Run& run, const Program& program);

}  // namespace cuperturb
