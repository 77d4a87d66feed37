// Which asynchronous calls return only after their work has ended, once the profiler is on.
#pragma once

#include <map>
#include <vector>

#include "analysis/checks/match/canary.hpp"
#include "analysis/stats/decision.hpp"

namespace cuperturb {

enum class Blocking {
  no,  ///< Or no more than in the baseline.
  yes,
  unknown,
};

struct CallVerdict {
  const SubmitCalls* example = nullptr;
  Blocking blocking = Blocking::unknown;
  double work_ns = 0;  ///< Zero if no reference run shows it.
  std::vector<Paired> call_ns;
};

struct BlockedCalls {
  std::map<Signature, CallVerdict> calls;
  /// The canary's launches block, and none of the program's shows otherwise.
  bool all_launches = false;

  [[nodiscard]] bool blocks_launches_in(const BurstGroup& burst) const;
  [[nodiscard]] bool blocks_anything_in(const BurstGroup& burst) const;
  [[nodiscard]] bool may_block_in(const BurstGroup& burst) const;
};

BlockedCalls find_blocked_calls(const Arms& arms, const CanaryCheck& canary);

}  // namespace cuperturb
