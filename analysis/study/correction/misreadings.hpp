// Where a profile and its rebuilt timeline would lead a reader to different conclusions.
#pragma once

#include <span>
#include <vector>

#include "analysis/model/rebuilt.hpp"
#include "analysis/model/verdict.hpp"

namespace cuperturb {

/// One of each kind, from one profiler's verdicts. Nothing vouches for kernels that a profile
/// hides, or for durations that its tracer is known to lengthen: the check allows for that much.
std::vector<Reading> readings_in(std::span<const Verdict> verdicts, bool hides_kernels = false,
                                 bool lengthens_kernels = false);

/// Whether the profile's durations may stand for those without the profiler. The waits of a
/// host-bound job would not show that they cannot.
[[nodiscard]] bool keeps_durations(std::span<const Verdict> verdicts);

/// The sentences of a RebuiltSummary.
struct RebuiltWords {
  std::vector<Message> notes{};
  std::vector<Message> flips{};
};

/// With what the profiler's verdicts allow to be said of its ranges and of flips.
std::pair<RebuiltSummary, RebuiltWords> summary_with(const Rebuilt& rebuilt,
                                                     std::span<const Verdict> verdicts);

}  // namespace cuperturb
