// Tells the program's processes from the profiler's. The program is the process that executes the
// command, from that moment on, and its descendants.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// Points into the Run that it was found in.
struct Program {
  Presence presence = Presence::unseen;
  Nanoseconds began = 0;
  Nanoseconds ended = 0;
  std::vector<const ProcessTrace*> witness_traces;
  std::vector<const ProcessTrace*> recorder_traces;
  std::vector<const SampledProcess*> sampled;
  /// One of its processes ran for a while without the witness.
  bool partly_unwitnessed = false;
  /// Of its first process, if the witness saw that exit rather than vanish.
  std::optional<int> exit_status;
};

Program find_program(const Run& run, const std::vector<std::string>& command);

/// The one that made the most driver calls; null if none made any.
const ProcessTrace* busiest_process(const Program& program);

/// Whether a process of the run may have escaped both the witness and the supervisor.
[[nodiscard]] bool may_hide_a_process(const Run& run);

}  // namespace cuperturb
