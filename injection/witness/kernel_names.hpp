// Gives the function handles in launch records their mangled names.
//
// Most names pass by as the program looks its kernels up. The driver is asked only for the rest,
// since a profiler sees such calls, and may report one that fails.
#pragma once

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

/// The program has looked `handle` up under this name.
void name_kernel(Word handle, const char* name);

/// Before a launch. Costs one table lookup once the handle has a name.
void ensure_kernel_named(Word handle);

/// The driver has just given this handle out, perhaps not for the first time.
void forget_kernel_name(Word handle);

/// After an unload: handles whose origin we did not see may come back as other kernels.
void forget_asked_kernel_names();

void forget_kernel_names();

}  // namespace cuperturb::witness
