#include "analysis/replay/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cuperturb {
namespace {

constexpr std::array cause_rules{&pageable_copy_rule,  &default_stream_rule,  &implicit_sync_rule,
                                 &lazy_loading_rule,   &gpu_full_rule,        &gpu_underfilled_rule,
                                 &queue_limit_rule,    &launch_blocking_rule, &host_bound_rule,
                                 &narrow_affinity_rule};

bool launches_on_several_streams(const Burst& burst) {
  std::optional<std::uint32_t> first;
  return std::any_of(burst.submits.begin(), burst.submits.end(), [&first](const Submit& submit) {
    if (!submit.is_launch() || submit.operations.empty()) {
      return false;
    }
    first = first.value_or(submit.operations.front()->stream);
    return first != submit.operations.front()->stream;
  });
}

/// Whether a kernel stood ready, or a launch was blocked, for much of the burst.
bool keeps_kernels_waiting(const Scene& scene) {
  const double much =
      least_share_of_a_burst * static_cast<double>(scene.burst().end - scene.burst().begin);
  return std::any_of(scene.steps().begin(), scene.steps().end(), [much](const Step& step) {
    return step.work && step.work->is_kernel() &&
           static_cast<double>(outlasts(*step.call, *step.work->first)
                                   ? step.work->first->duration()
                                   : step.work->delay()) >= much;
  });
}

}  // namespace

const CauseRule& cause_rule(CauseKind kind) {
  return **std::find_if(cause_rules.begin(), cause_rules.end(),
                        [kind](const CauseRule* rule) { return rule->kind == kind; });
}

bool has_unseen_work(const Burst& burst) {
  return !burst.waited_for ||
         std::any_of(burst.unlinked.begin(), burst.unlinked.end(),
                     [](const Operation* other) { return other->kind != OperationKind::memset; });
}

Tolls tolls_in(const Scene& scene) {
  const Burst& burst = scene.burst();
  Tolls tolls;
  if (has_unseen_work(burst)) {
    return tolls;
  }
  for (const CauseRule* rule : cause_rules) {
    const auto toll = rule->toll_in(scene);
    if (toll && toll->ns >= least_share_of_a_burst * static_cast<double>(burst.end - burst.begin)) {
      tolls.emplace(rule->kind, *toll);
    }
  }
  // Small kernels that were meant to share the GPU are alone only because something parts them.
  if (tolls.contains(CauseKind::gpu_underfilled) && launches_on_several_streams(burst) &&
      (tolls.size() - tolls.count(CauseKind::narrow_affinity) > 1 ||
       keeps_kernels_waiting(scene))) {
    tolls.erase(CauseKind::gpu_underfilled);
  }
  return tolls;
}

void add_toll(Toll& sum, const Toll& toll) {
  // A weighted majority vote needs no list of ranges, which some programs number by the step.
  const bool agrees = toll.place.range == sum.place.range;
  const double lead = sum.lead_ns + (agrees ? toll.ns : -toll.ns);
  const double total = sum.ns + toll.ns;
  if (lead < 0 || toll.ns > sum.ns) {
    sum = toll;
  }
  sum.ns = total;
  sum.lead_ns = std::abs(lead);
}

void add_tolls(Tolls& sums, const Tolls& tolls) {
  for (const auto& [kind, toll] : tolls) {
    add_toll(sums[kind], toll);
  }
}

}  // namespace cuperturb
