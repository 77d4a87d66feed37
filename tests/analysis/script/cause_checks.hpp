// Asks what holds a scripted program back.
#pragma once

#include "tests/analysis/script/scripted_experiment.hpp"

namespace cuperturb::testing {

/// Large enough to use the GPU, and small enough for seven more to run beside it.
inline Kernel roomy(Nanoseconds duration = 2 * millisecond, const std::string& name = "work") {
  return {name, duration, scripted_multiprocessors};
}

inline Kernel filling(Nanoseconds duration = 2 * millisecond) {
  return {"fill", duration, 4096};
}

/// Under a profiler that changes nothing. Causes need no more rounds than have a reference run.
inline std::vector<Cause> causes_of(const Script& program, const Conditions& conditions = {}) {
  return ScriptedExperiment{program, conditions, {}, {}, conditions, 2}.report().causes;
}

/// Their names in order, separated by spaces.
inline std::string names_of(const std::vector<Cause>& causes) {
  std::string names;
  for (const Cause& cause : causes) {
    names.append(names.empty() ? "" : " ").append(name_of(cause.kind));
  }
  return names;
}

/// Does `step` for streams 1 to `count`.
inline Script on_streams(Stream count, const std::function<void(ScriptedProcess&, Stream)>& step) {
  return [=](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= count; ++stream) {
      step(process, stream);
    }
  };
}

}  // namespace cuperturb::testing
