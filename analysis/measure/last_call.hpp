#pragma once

#include <string>

#include "analysis/measure/program.hpp"

namespace cuperturb {

/// The latest driver call of any of the program's processes, and that process's last kernel, as a
/// phrase; empty if there was no call.
std::string last_call_of(const Program& program);

}  // namespace cuperturb
