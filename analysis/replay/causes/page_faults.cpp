#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<PricedCause> cost_of_migrations(const GpuUse& use) {
  const TimeSet migrating = use.time_with([](const Operation& work) { return work.migrates; });
  return PricedCause{.cost_ns = static_cast<double>(migrating.within(use.span))};
}

}  // namespace

constexpr CauseRule page_faults_rule{
    CauseKind::page_faults,
    nullptr,
    {"Managed memory is moved page by page when it is touched, and what touches it waits.",
     "Move it beforehand with cudaMemPrefetchAsync, or allocate it with cudaMalloc and copy it."},
    cost_of_migrations};

}  // namespace cuperturb
