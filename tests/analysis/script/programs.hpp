// Scripts of the program shapes that many tests need.
#pragma once

#include "tests/analysis/script/scripted_process.hpp"

namespace cuperturb::testing {

/// Repeats `step`, and waits for the GPU after each.
inline Script in_steps(const Script& step, int steps = 5) {
  return [step, steps](ScriptedProcess& process) {
    for (int done = 0; done < steps; ++done) {
      step(process);
      process.wait_for_all();
    }
  };
}

/// Deals kernels out to the streams in turn, and does not wait.
inline Script launches(int count, Nanoseconds each, int streams) {
  return [=](ScriptedProcess& process) {
    for (int launch = 0; launch < count; ++launch) {
      process.launch(1 + launch % streams, {.duration = each});
    }
  };
}

inline Script concurrent_kernels() {
  return in_steps(launches(4, 2 * millisecond, 4));
}

inline Script short_kernels() {
  return in_steps(launches(400, 15 * microsecond, 4), 3);
}

inline Script deep_queue(Nanoseconds each = 50 * microsecond) {
  return in_steps(launches(4000, each, 1), 2);
}

enum class IssueOrder { kernels_first, alternating };

/// On each of four streams, a kernel that fills the GPU and a copy of its result.
inline Script copy_overlap(IssueOrder order = IssueOrder::kernels_first) {
  return in_steps([order](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream, {"fill", 300 * microsecond, 4096});
      if (order == IssueOrder::alternating) {
        process.copy_async(stream);
      }
    }
    for (Stream stream = 1; stream <= 4 && order == IssueOrder::kernels_first; ++stream) {
      process.copy_async(stream);
    }
  });
}

/// Five short kernels and a wait, with `on_host` spread between the launches.
inline void training_step(ScriptedProcess& process, Nanoseconds on_host,
                          Nanoseconds probe = 5 * microsecond) {
  for (const char* name : {"embed", "attend", "project", "reduce", "update"}) {
    process.compute(on_host / 5);
    process.launch(1, {name, 200 * microsecond, scripted_multiprocessors});
  }
  process.probe_host(probe);
  process.wait_for_all();
}

/// `on_host` gives the host's time in each step.
inline Script training_loop(const std::function<Nanoseconds(int)>& on_host, int steps = 60) {
  return [=](ScriptedProcess& process) {
    for (int step = 0; step < steps; ++step) {
      training_step(process, on_host(step));
    }
  };
}

inline Script training_loop(Nanoseconds on_host = 2 * millisecond) {
  return training_loop([on_host](int) { return on_host; });
}

inline Script host_only(Nanoseconds duration = 200 * millisecond) {
  return [duration](ScriptedProcess& process) { process.compute(duration); };
}

}  // namespace cuperturb::testing
