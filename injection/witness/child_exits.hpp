// Interposes the wait functions: only its parent learns what killed a process.
#pragma once

namespace cuperturb::witness {

/// They are called in signal handlers, where looking them up would not be safe.
void find_next_wait_functions();

}  // namespace cuperturb::witness
