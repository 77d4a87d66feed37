#pragma once

#include "injection/witness/entry_table.hpp"

namespace cuperturb::witness {

/// Calls `target` and records the call. `caller` is the address that it will return to.
Result watch_call(const Entry& entry, DriverFunction target, const Arguments& arguments,
                  const void* caller);

/// For a new trace, which must name each function again.
void forget_api_names();

}  // namespace cuperturb::witness
