// Which asynchronous calls return only after their work has ended, once the profiler is on.
#pragma once

#include <map>
#include <vector>

#include "analysis/checks/match/canary.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

struct CallVerdict {
  const SubmitCalls* example = nullptr;
  Blocking blocking = Blocking::unknown;  ///< `no` also if no more than in the baseline.
  double work_ns = 0;                     ///< Zero if no timeline shows it.
  std::vector<Paired> call_ns;
};

struct BlockedCalls {
  std::map<Signature, CallVerdict> calls;
  /// The canary's launches newly block, and none of the program's shows otherwise; or a tracer
  /// shows that the program's own do.
  bool all_launches = false;
  bool may_all_block = false;  ///< They newly outlast kernels that are too short to tell.
  Message advice;              ///< For what follows from that, where the profiler is not known.

  [[nodiscard]] bool blocks_launches_in(const BurstGroup& burst) const;
  [[nodiscard]] bool blocks_anything_in(const BurstGroup& burst) const;
  [[nodiscard]] bool may_block_in(const BurstGroup& burst) const;
};

BlockedCalls find_blocked_calls(const Arms& arms, const CanaryCheck& canary);

}  // namespace cuperturb
