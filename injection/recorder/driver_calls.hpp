// Sorts the driver's calls by what they mean to the recorder.
#pragma once

#include <cstdint>
#include <vector>

#include "injection/recorder/cupti_library.hpp"

namespace cuperturb::recorder {

enum class CallRole : std::uint8_t {
  none,
  submits_work,
  begins_capture,
  ends_capture,
  ends_context,
};

/// Indexed by callback id. Going by the names that the loaded CUPTI gives covers every variant of a
/// call, including those newer than the headers.
std::vector<CallRole> driver_call_roles(const Cupti& cupti);

}  // namespace cuperturb::recorder
