// From the witness's and the recorder's traces of one run to its GpuWork.
#pragma once

#include <optional>
#include <vector>

#include "analysis/measure/program.hpp"
#include "analysis/model/work.hpp"

namespace cuperturb {

/// One of the program's processes that made driver calls.
struct WitnessedProcess {
  const ProcessTrace* witness = nullptr;
  const ProcessTrace* recorder = nullptr;  ///< Null unless it has the GPU's timeline.
  Trace trace;
};

/// The recorder's trace of the process image that `witness` watched, which must have made a call.
const ProcessTrace* recorder_beside(const ProcessTrace& witness, const Program& program);

/// `is_cut` if the timelines may have been cut off in the middle of the work.
std::vector<WitnessedProcess> witnessed_processes(const Program& program, bool is_cut = false);

/// With `judged`, the figures of bursts and calls cover only the finished bursts within it.
/// `window` is the profiler's, if it has one.
GpuWork gpu_work_of(const Program& program, std::optional<Window> judged = std::nullopt,
                    const std::optional<Collection>& window = std::nullopt);

}  // namespace cuperturb
