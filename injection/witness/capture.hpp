// Stream capture: calls on a capturing stream build a graph and submit nothing.
#pragma once

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

void note_capture_begun();
void note_capture_ended();
[[nodiscard]] bool is_any_capture_open();

/// Asks the driver, which knows which streams have joined through events, but only while some
/// capture is open.
[[nodiscard]] bool is_capturing(Word stream);

}  // namespace cuperturb::witness
