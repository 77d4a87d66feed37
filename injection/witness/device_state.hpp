// What the witness asks the driver, because no call's arguments tell it.
#pragma once

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

/// Of the calling thread; zero if it has none.
[[nodiscard]] Word current_context();

/// Writes a record if the thread's context is not the one that the trace last named.
void note_current_context();

/// False for managed memory too, which the host may be about to read.
[[nodiscard]] bool is_device_memory(Word address);

/// Writes a record, at most four times a second and less often if asking is slow. One thread at a
/// time.
void note_gpu_memory_if_due();

/// For a new trace.
void forget_device_state();

}  // namespace cuperturb::witness
