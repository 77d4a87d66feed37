#pragma once

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

/// Calls either version of cuGetProcAddress, and puts a wrapper in place of a watched function.
Result get_proc_address(DriverFunction target, const Arguments& arguments);

}  // namespace cuperturb::witness
