#pragma once

namespace cuperturb {

enum class ExitStatus {
  finished = 0,
  gated_found = 1,
  bad_input = 2,  ///< Also: the program fails by itself, or a profiler never starts it.
  gated_inconclusive = 3,
  interrupted = 130,
};

}  // namespace cuperturb
