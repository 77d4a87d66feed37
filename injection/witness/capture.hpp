// Stream capture: calls on a capturing stream build a graph and submit nothing.
#pragma once

#include <atomic>

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

namespace capture_detail {
inline constinit std::atomic<int> open_captures{0};
}  // namespace capture_detail

void note_capture_begun();
void note_capture_ended();

[[nodiscard]] inline bool is_any_capture_open() {
  return capture_detail::open_captures.load(std::memory_order_relaxed) > 0;
}

/// Asks the driver, which knows which streams have joined through events, but only while some
/// capture is open.
[[nodiscard]] bool is_capturing(Word stream);

/// The kernels that one launch of the graph runs, those of its child graphs included.
[[nodiscard]] Word kernel_nodes_in(Word graph);

}  // namespace cuperturb::witness
