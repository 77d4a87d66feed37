#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Cost> cost_of_pageable_copies(const DependencyGraph& graph) {
  return price_each(graph, [&graph](const Node& node) {
    const bool is_async_and_pageable = node.call->kind == CallKind::copy &&
                                       !node.call->has(format::call_synchronous) && node.work &&
                                       node.work->first->pageable;
    // Only the time beside running work counts: a copy that holds nothing up does no harm.
    return Saving{.from_call = is_async_and_pageable ? graph.gpu_time_during(*node.call) : 0};
  });
}

}  // namespace

constexpr CauseRule pageable_copy_rule{
    CauseKind::pageable_copy,
    cost_of_pageable_copies,
    {"An asynchronous copy uses pageable memory, so its call blocks and later work is not queued.",
     "Allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister."}};

}  // namespace cuperturb
