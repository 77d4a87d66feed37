// The supervisor measures this one.
#include "analysis/replay/causes.hpp"

namespace cuperturb {

constexpr CauseRule cpu_quota_rule{
    CauseKind::cpu_quota,
    nullptr,
    {"A cgroup's CPU quota stops all of the program's threads for a part of each period.",
     "Raise the limit (docker --cpus, a pod's CPU limit, CPUQuota=), or start no more busy threads "
     "than it allows: libraries count the machine's CPUs (OMP_NUM_THREADS)."}};

}  // namespace cuperturb
