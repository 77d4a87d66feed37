// The plan of an experiment and the list of its runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuperturb/analyze.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb {

/// When within a run a profiler collects, as its settings say.
struct ProfilerWindow {
  enum class Trigger {
    none,          ///< All the time.
    seconds,       ///< Counted from the program's start.
    launches,      ///< Counted in kernel launches.
    profiler_api,  ///< From cuProfilerStart to cuProfilerStop.
    range,         ///< During the first NVTX range of a name.
    announced,     ///< The profiler notes its own opening and closing in the run's folder.
    cupti_client,  ///< The program starts one of its own, as the first profiled run showed.
  };

  Trigger trigger = Trigger::none;
  double from = 0;
  std::optional<double> length{};
  std::string range{};
  bool closes = true;         ///< False if it goes on collecting once it has begun.
  bool repeats = false;       ///< It may open again, so what follows it is no aftermath.
  bool ends_program = false;  ///< It kills the program as it closes.
  bool counts_nodes = true;   ///< Else a graph counts as one launch.
};

/// In the words of a profiler, these stand for the run's folder and for the program's command.
inline constexpr const char* run_placeholder = "{run}";
inline constexpr const char* command_placeholder = "{command}";

struct Profiler {
  std::string name;                      ///< As the user wrote it.
  std::vector<std::string> prefix{};     ///< Goes before the command.
  std::vector<std::string> variables{};  ///< NAME=VALUE
  std::string recorder_mode{};           ///< Empty unless the recorder is the profiler.
  bool simulation = false;
  ProfilerWindow window{};
  std::vector<std::string> suffix{};  ///< Goes after the command: the program's own options.

  [[nodiscard]] bool is_like_a_reference() const {
    return recorder_mode == environment::mode::kernels && prefix.empty() && variables.empty();
  }
  [[nodiscard]] bool does_nothing() const {
    return prefix.empty() && suffix.empty() && variables.empty() && recorder_mode.empty() &&
           window.trigger == ProfilerWindow::Trigger::none;
  }
};

struct Parameters {
  std::optional<int> runs;  ///< Exactly this many rounds, if set.
  int max_runs = 30;
  std::optional<double> max_seconds;
  int warmup = 1;
  std::uint64_t seed = 0;
  double threshold_percent = 5;
  std::optional<double> timeout_seconds;
  std::vector<Metric> metrics;
  /// If set, reference and canary runs are left out where a run takes longer.
  std::optional<double> slow_run_seconds{};
  /// A slow warm-up then stands for the baseline of the first round, as a job's always does.
  bool slow_warmup_counts = false;
  bool spares_starts = false;  ///< See Experiment::is_job.
  bool until_sure = false;     ///< Even a job gets rounds until small changes are settled.
  /// How often it was judged before it got more rounds. Each look is a chance of a false finding.
  int earlier_looks = 0;
};

/// What goes with each start of a program that is awkward to repeat. Empty text stands for nothing.
struct Hooks {
  std::string prepare{};  ///< A shell command that comes before the run.
  std::string input{};    ///< The file on standard input.
  std::optional<double> stop_after_seconds{};
  std::string ready{};  ///< The clock starts when the program prints a match of this pattern.
  std::string load{};   ///< A shell command that drives the program once it is ready.
  double grace_seconds = 10;
  std::optional<int> steps{};  ///< It is stopped once so many have settled.

  [[nodiscard]] bool stops_early() const { return stop_after_seconds || steps; }
};

inline constexpr int most_ranks = 1 << 16;

struct Ranks {
  /// Empty if the program is started directly. Only its name is stored: its options can name hosts.
  std::vector<std::string> launcher{};
  std::set<int> profiled{};  ///< Empty for all.
  int count = 0;             ///< Known once the launcher has run.

  [[nodiscard]] bool exist() const { return !launcher.empty(); }
  [[nodiscard]] bool is_profiled(int rank) const {
    return profiled.empty() || profiled.contains(rank);
  }
};

enum class Role {
  warmup,
  baseline,   ///< The witness alone.
  profiled,   ///< The witness and a profiler.
  reference,  ///< The witness and the recorder's lightest mode.
  bare,       ///< Nothing injected.
  canary,     ///< The witness running its canary, with or without a profiler.
};

struct Arm {
  Role role = Role::baseline;
  std::optional<std::size_t> profiler{};  ///< An index into Experiment::profilers.

  bool operator==(const Arm&) const = default;
};

struct RunEntry {
  Arm arm;
  int round = 0;       ///< From 1; 0 for a warm-up.
  std::string folder;  ///< Its name inside the experiment's `runs` folder.
};

enum class StopReason { unfinished, settled, all_rounds, out_of_time, interrupted, program_failed };

/// A user-mode driver that is loaded from a folder, in place of the installed one.
struct Driver {
  std::string name;     ///< Its version, and its folder's name if that alone would not tell it.
  std::string folder;   ///< Absolute.
  std::string library;  ///< What the folder's libcuda.so.1 resolves to.
};

/// "595.45.04" of "libcuda.so.595.45.04"; empty if the name does not tell.
inline std::string version_of_driver(const std::string& library) {
  const std::string stem = "libcuda.so.";
  return library.starts_with(stem) && library.find('.', stem.size()) != std::string::npos
             ? library.substr(stem.size())
             : "";
}

/// What stands for the machine's own driver where one is picked by name.
inline constexpr const char* installed_driver_name = "installed";

struct Experiment {
  std::vector<std::string> command;
  std::vector<Profiler> profilers;
  Parameters parameters;
  std::string started;
  std::string gpu;
  std::string driver;
  /// False if the program fails with the witness in it, so that no run carries it.
  bool witnessed = true;
  std::vector<RunEntry> runs;
  double seconds = 0;
  StopReason stop_reason = StopReason::unfinished;
  /// The workloads that the program runs one after another, each to be judged by itself.
  std::vector<std::string> parts{};
  Hooks hooks{};
  Ranks ranks{};
  /// Where the runs start, relative to the experiment's folder.
  std::string working_folder{};
  std::optional<int> finished_rounds{};
  /// The folders of runs that do not count, because their round was begun again.
  std::vector<std::string> discarded{};
  /// The kinds of run that were planned, but too slow to make.
  std::set<Role> left_out{};
  /// Of the busiest process in the first run. A profiler may place its window by them.
  std::uint64_t launches = 0;
  Setting setting{};
  /// Checksums of the program, its files and its variables, which a resumed experiment must share.
  std::optional<Setting> checksums{};
  /// The first run had steps and took seconds. After one round, a job is started only to
  /// settle an open question.
  bool is_job = false;
  /// The first round's timed runs all carry the canary: a probe can change the steps that follow.
  bool probes_in_passing = false;
  /// Those on trial. Each has an experiment of its own, whose runs alternate with this one's.
  std::vector<Driver> candidates{};
  std::optional<Driver> candidate{};  ///< Set in such an experiment.
  std::string candidate_failure{};    ///< Why it dropped out of the trial, if it did.

  [[nodiscard]] bool tries_drivers() const { return candidate || !candidates.empty(); }

  /// As the program gets it in that arm.
  [[nodiscard]] std::vector<std::string> command_in(const Arm& arm) const {
    std::vector<std::string> words = command;
    if (arm.profiler) {
      const std::vector<std::string>& more = profilers.at(*arm.profiler).suffix;
      words.insert(words.end(), more.begin(), more.end());
    }
    return words;
  }
};

}  // namespace cuperturb
