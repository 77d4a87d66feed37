// CUPTI numbers the functions of the runtime and of the driver, and never changes a number.
#pragma once

#include <cstdint>
#include <string>

namespace cuperturb {

/// The name of a function that submits, waits or allocates; else "runtime function 10".
[[nodiscard]] std::string runtime_function(std::uint32_t callback_id);
[[nodiscard]] std::string driver_function(std::uint32_t callback_id);

}  // namespace cuperturb
