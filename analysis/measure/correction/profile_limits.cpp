#include "analysis/measure/correction/profile_limits.hpp"

#include <algorithm>

#include "analysis/model/thresholds.hpp"
#include "analysis/replay/untraced_times.hpp"

namespace cuperturb {

bool ProfileLimits::has_short_kernels() const {
  return edge_share > thresholds.rebuilt_error;
}

bool ProfileLimits::lengthens_kernels() const {
  return lengthened_by > thresholds.rebuilt_error;
}

ProfileLimits limits_of(const Trace& profile, Window time) {
  const Timeline& gpu = *profile.gpu();
  // CUPTI's serializing kind times only the first node of each branch.
  const bool loses_nodes = gpu.is_serial && gpu.untimed_operations > 0;
  ProfileLimits limits;
  Nanoseconds traced = 0;
  Nanoseconds untraced = 0;
  double edges = 0;
  for (const HostCall& call : profile.host().calls) {
    if (!is_launch(call) || !is_made_submit(call) || !time.holds(call.begin)) {
      continue;
    }
    limits.partial_graphs += loses_nodes && call.kind == CallKind::graph_launch ? 1 : 0;
    for (const Operation* work : profile.work_of(call)) {
      limits.whole_graphs += work->kind == OperationKind::graph ? 1 : 0;
      if (work->kind == OperationKind::kernel) {
        const Nanoseconds length = untraced_length(*work, gpu);
        traced += work->duration();
        untraced += length;
        edges += std::min(static_cast<double>(length), thresholds.kernel_overhead);
      }
    }
  }
  if (untraced > 0) {
    limits.edge_share = edges / static_cast<double>(untraced);
    limits.lengthened_by = static_cast<double>(traced - untraced) / static_cast<double>(untraced);
  }
  return limits;
}

}  // namespace cuperturb
