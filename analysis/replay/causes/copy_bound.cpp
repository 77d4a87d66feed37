#include "analysis/model/thresholds.hpp"
#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

bool is_asked_copy(const Operation& work) {
  return work.kind == OperationKind::copy && !work.migrates;
}

std::optional<PricedCause> cost_of_lone_copies(const GpuUse& use) {
  const auto alone = static_cast<double>(use.time_with_only(is_asked_copy));
  if (alone <= thresholds.copies_alone * static_cast<double>(use.busy.within(use.span))) {
    return std::nullopt;
  }
  const auto pageable = static_cast<double>(
      use.time_with([](const Operation& work) { return work.pageable; }).within(use.span));
  const auto all = static_cast<double>(use.time_with(is_asked_copy).within(use.span));
  return PricedCause{.cost_ns = alone,
                     .detail = pageable >= thresholds.cause_share_of_burst * all
                                   ? Message{Reason::copies_are_pageable, pageable / all}
                                   : Message{}};
}

}  // namespace

constexpr CauseRule copy_bound_rule{
    CauseKind::copy_bound,
    nullptr,
    {"The GPU spends most of its working time on copies, with no kernel running.",
     "Keep data on the GPU, pin the host memory, and copy in pieces beside the kernels."},
    cost_of_lone_copies};

}  // namespace cuperturb
