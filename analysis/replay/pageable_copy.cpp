#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Toll> toll_of_pageable_copies(const Scene& scene) {
  return price_each(scene, [&scene](const Step& step) {
    const bool is_async_and_pageable = step.call->kind == CallKind::copy &&
                                       !step.call->has(format::call_synchronous) && step.work &&
                                       step.work->first->pageable;
    // Only the time beside running work counts: a copy that holds nothing up does no harm.
    return Relief{.from_call = is_async_and_pageable ? scene.gpu_time_during(*step.call) : 0};
  });
}

}  // namespace

constexpr CauseRule pageable_copy_rule{
    CauseKind::pageable_copy, toll_of_pageable_copies,
    "An asynchronous copy uses pageable memory, so its call blocks and later work is not queued.",
    "Allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister."};

}  // namespace cuperturb
