// All that the detectors need to know of one run. The traces themselves are not kept.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/measure/collection.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/thread_masks.hpp"
#include "analysis/model/experiment.hpp"
#include "analysis/replay/narrow_affinity.hpp"

namespace cuperturb {

struct Sample {
  Arm arm;
  int round = 0;

  Ending ending = Ending::exited;
  int code = 0;
  Presence presence = Presence::unseen;
  bool may_hide_a_process = false;
  std::optional<int> program_exit_status;  ///< As the witness saw it; `code` is the profiler's.
  bool is_root = false;  ///< No profiler's process stands above it, so `code` is its own.

  double process_ns = 0;             ///< The whole command, profiler included.
  std::optional<double> program_ns;  ///< From exec to exit.
  std::optional<double> load_ns;     ///< The time of the --load client, if it finished.
  double before_program_ns = 0;
  double after_program_ns = 0;
  double cpu_ns = 0;
  double peak_memory_bytes = 0;

  bool uses_cuda = false;
  /// The witness was in every process of the program, and nothing that it wrote is missing.
  bool witness_complete = false;
  bool recorder_attached = false;
  GpuWork gpu;
  std::optional<Collection> collection;  ///< Absent if the profiler's window never opened.
  /// The bursts in `gpu` are only some of the program's: it was stopped, or they lie in a window.
  bool is_partial = false;
  bool ended_by_profiler = false;  ///< It was stopped because the profiler's window had closed.
  /// The driver call that had not returned when the program ended, as a phrase.
  std::string unfinished_call;
  std::string last_call;  ///< The same for the last one, returned or not, if the run failed.
  double since_last_submit_ns = 0;  ///< At the end of the run, or of what is judged of it.

  ThreadMasks masks;
  CpuSupply cpus;
  std::vector<CanaryProbe> canary_probes;
  std::vector<std::optional<double>> metrics;  ///< In the order of Parameters::metrics.
  std::set<std::string> tool_libraries;
  Setting loaded_versions;  ///< Of the driver's library and of CUPTI.
  std::optional<GpuCondition> gpu_condition;
  std::vector<std::string> warnings;
  /// The same for each of Experiment::parts, as if the process had run that part alone.
  std::vector<Sample> parts;
  /// Under a launcher, the same for each rank.
  std::vector<Sample> ranks;
  std::optional<int> failed_rank;  ///< The first that failed by itself.
  bool is_missing = false;         ///< This rank left no result.

  [[nodiscard]] bool succeeded() const { return is_success(ending, code); }
};

Sample measure_run(const Run& run, const std::vector<std::string>& command,
                   const ProfilerWindow& window = {});

/// What each run did in one part.
std::vector<Sample> samples_of_part(std::span<const Sample> runs, std::size_t part);

/// Reads and digests one run of a stored experiment. Throws InputError.
Sample measure_stored_run(const std::filesystem::path& experiment_folder,
                          const Experiment& experiment, const RunEntry& entry);

}  // namespace cuperturb
