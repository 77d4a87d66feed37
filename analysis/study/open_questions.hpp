// What the runs of a job leave open, and which further start would settle it.
#pragma once

#include <optional>
#include <span>

#include "analysis/model/sample.hpp"
#include "analysis/model/verdict.hpp"

namespace cuperturb {

/// Whether the check is open because no run shows the GPU without the profiler.
[[nodiscard]] bool lacks_reference(const Verdict& verdict);

/// Whether the profiler is found to change what the GPU does, and not only when.
[[nodiscard]] bool changes_gpu_work(std::span<const Verdict> verdicts);

/// Whether it is also not suspected of that, so that its own trace can stand in for a reference.
[[nodiscard]] bool is_true_to_gpu_work(std::span<const Verdict> verdicts);

/// The canary or reference run that would settle most about this profiler, on any rank. None is
/// proposed twice.
std::optional<Arm> most_useful_start(const Experiment& experiment, std::span<const Sample> runs,
                                     std::size_t profiler);

}  // namespace cuperturb
