// Loads the recorder into a running program when cuperturb asks for that, so that one start gives
// both undisturbed steps and, after them, the GPU's timeline.
#pragma once

#include "cuperturb/trace_format.hpp"

namespace cuperturb::witness {

/// Reads the environment. A forked child attaches nothing: it cannot use its parent's CUDA.
void start_late_recorder(bool is_a_fork);

/// After one of the program's own calls has left the gate.
void attach_recorder_if_asked(format::CallKind call);

}  // namespace cuperturb::witness
