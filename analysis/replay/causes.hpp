// Each cause is one file with a CauseRule. To add one, give it a CauseKind and list it in
// causes.cpp.
#pragma once

#include <map>
#include <optional>

#include "analysis/replay/replay.hpp"

namespace cuperturb {

struct CauseRule {
  CauseKind kind;

  std::optional<Toll> (*toll_in)(const Scene&);
  const char* summary;
  const char* advice;
};

extern const CauseRule pageable_copy_rule;
extern const CauseRule default_stream_rule;
extern const CauseRule implicit_sync_rule;
extern const CauseRule lazy_loading_rule;
extern const CauseRule gpu_full_rule;
extern const CauseRule gpu_underfilled_rule;
extern const CauseRule queue_limit_rule;
extern const CauseRule launch_blocking_rule;
extern const CauseRule host_bound_rule;
extern const CauseRule narrow_affinity_rule;

const CauseRule& cause_rule(CauseKind kind);

/// A cause counts in a burst from this share of its span.
inline constexpr double least_share_of_a_burst = 0.1;

using Tolls = std::map<CauseKind, Toll>;

/// Whether the burst has work that is waited for in ways that a scene does not show.
[[nodiscard]] bool has_unseen_work(const Burst& burst);

Tolls tolls_in(const Scene& scene);

/// For repeats of one burst. The sum keeps a place in the NVTX range that has most of the cost.
void add_toll(Toll& sum, const Toll& toll);
void add_tolls(Tolls& sums, const Tolls& tolls);

/// What a step would be spared by a host that takes no time between launches.
Relief relief_from_the_host(const Scene& scene, const Step& step);

/// Any launch call outlasts a kernel that is shorter than this.
inline constexpr Nanoseconds telling_kernel_length = 20 * microsecond;
/// One call that outlasts its kernel may have lost its CPU; blocking holds for every launch.
inline constexpr double nearly_all_launches = 0.9;

/// Whether the launch returned only after its kernel had ended.
[[nodiscard]] bool outlasts(const HostCall& launch, const Operation& kernel);

/// Whether a tracer's record of overhead is one of loading a module or a kernel.
[[nodiscard]] bool is_loading(const NamedSpan& overhead, const NameTable& names);

/// For each step, whether the legacy default stream's rules held its work.
std::vector<bool> held_by_default_stream(const Scene& scene);

}  // namespace cuperturb
