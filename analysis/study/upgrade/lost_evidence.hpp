// What only one side measured has not been compared, so it must not pass a gate.
#pragma once

#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb {

/// `visits` are the BEFORE results that have the workload.
void note_one_sided_figures(Pairing& pairing, const std::vector<const WorkloadResult*>& visits,
                            const WorkloadResult& after);

/// `profilers` are those that both sides were run under.
void note_one_sided_checks(Pairing& pairing, const std::vector<const WorkloadResult*>& visits,
                           const WorkloadResult& after, const std::vector<std::string>& profilers);

/// Those that were asked for, and that no workload of either side has.
void note_unmatched_metrics(Pairing& pairing, const SmallResult& before, const SmallResult& after);

}  // namespace cuperturb
