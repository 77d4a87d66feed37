// One start of the program, with all that was recorded about it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

struct Run {
  Supervision supervision;
  /// Of every process, the profiler's own included; oldest first.
  std::vector<ProcessTrace> traces;
  /// One message for each trace that could not be read.
  std::vector<std::string> unreadable;
 /// When a profiler was "opening PID" or "closing PID" its window, by its own account.
 std::map<std::string, Window> announcements{};
};

}  // namespace cuperturb
