// Where a program was when it hung or failed.
#pragma once

#include "analysis/measure/program.hpp"
#include "analysis/model/message.hpp"

namespace cuperturb {

/// The latest driver call of any of the program's processes, with that process's last kernel.
Message last_call_of(const Program& program);

/// The same for the first call that never returned.
Message unfinished_call_of(const Program& program);

}  // namespace cuperturb
