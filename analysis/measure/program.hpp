// Tells the program's processes from the profiler's. The program is the process that executes the
// command, from that moment on, and its descendants. With them comes what is measured of those
// processes apart from their GPU work.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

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
  std::uint32_t first_pid = 0;
  /// All of its processes, each with the witness's trace of its last image, or null.
  std::map<std::uint32_t, const ProcessTrace*> last_traces;
  /// One of its processes ran for a while without the witness.
  bool partly_unwitnessed = false;
  /// Of its first process, if the witness saw that exit rather than vanish.
  std::optional<int> exit_status;
};

Program find_program(const Run& run, const std::vector<std::string>& command);

/// Those that made driver calls, the one with the most first.
std::vector<const ProcessTrace*> from_the_busiest(const Program& program);
/// The first of them; null if there is none.
const ProcessTrace* busiest_process(const Program& program);

/// From a process's first submit to the end of its last call; empty if it submits nothing.
Window time_at_work(const Timeline& host);

/// Those that submit anything, in the order of their first calls.
std::vector<const ProcessTrace*> working_processes(const Program& program);

/// Processes that submit work at the same time, for which the busiest stands.
struct Stage {
  const ProcessTrace* busiest = nullptr;
  Nanoseconds ended = 0;  ///< The last of them.
};

/// One after another, as a script runs them.
std::vector<Stage> stages_of(const Program& program);

/// Whether a process of the run may have escaped both the witness and the supervisor.
[[nodiscard]] bool may_hide_a_process(const Run& run);

/// When a profiler with that window collected; absent if it never opened.
std::optional<Collection> find_collection(const Run& run, const Program& program,
                                          const ProfilerWindow& window);

/// Whether the profiler killed the program because its window had closed.
[[nodiscard]] bool was_ended_by_profiler(const Run& run, const Program& program,
                                         const ProfilerWindow& window,
                                         const Collection& collection);

CpuSupply cpu_supply_of(const Program& program, const Supervision& supervision);

/// `sample` has the run's ending and its GPU work.
Processes processes_of(const Run& run, const Program& program, const Sample& sample);

Memory memory_of(const Run& run, const Program& program, const GpuWork& work);

Signs signs_of(const Run& run, const Program& program);

ThreadMasks thread_masks_of(const Run& run, const Program& program);

/// Whether the library stopped collecting, or never began.
[[nodiscard]] bool gave_up(const ProcessTrace& trace);

/// Whether records that the process made are missing from the trace.
[[nodiscard]] bool has_gaps(const ProcessTrace& trace);

/// One for each thing that is wrong with the trace.
std::vector<Message> trace_warnings(const ProcessTrace& trace, bool was_stopped = false);

// From one run to its Sample.

Sample measure_run(const Run& run, const std::vector<std::string>& command,
                   const ProfilerWindow& window = {});

/// One for each of the experiment's parts, of which `windows` has those that the run finished.
std::vector<Sample> measure_parts(const Run& run, const Experiment& experiment,
                                  const ProfilerWindow& profiler_window,
                                  const std::map<std::string, Window>& windows);

/// The run as if its processes had done only what they did in `window`. Canary probes and how the
/// run ended are facts of the whole process, and stay.
Run slice_of(Run run, Window window);

/// The slice in which a recorder that was attached late saw every submit. There must be one.
Run traced_end_of(Run run);

}  // namespace cuperturb
