// The few runs whose timelines are drawn, with all that their drawing needs.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/model/sample.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

class Profile;
struct Program;

/// Either timeline may be null, and both may be the same one.
struct ShownProcess {
  std::string name;
  const Timeline* host = nullptr;  ///< Holds the calls.
  const Timeline* gpu = nullptr;   ///< Holds the GPU work, with its times.
  std::unique_ptr<const Trace> trace{};
  std::vector<Burst> bursts{};
  std::vector<Costs> costs{};  ///< In each burst, if the run shows causes.
};

struct ShownRun {
  std::vector<ShownProcess> processes{};  ///< Those with something to draw.
  std::shared_ptr<const void> owner{};    ///< Of their timelines.
  Nanoseconds settled_at = 0;             ///< Where warm-up ends.
  std::optional<Window> step{};           ///< A typical one, if it has a loop.
  std::string path{};                     ///< Only of a trace.
  /// When findings happen that belong to no burst, on the clock of the timelines.
  std::map<FindingKind, std::vector<Window>> times{};
  /// The rest is only of an experiment's run, which stands for its arm.
  const Sample* sample = nullptr;
  /// Set if no run was like this: the GPU work of `sample` is replayed on a baseline run's calls.
  std::optional<Message> rebuilt{};
  std::optional<Profiler> profiler{};
  std::vector<Samples> samples{};      ///< Without their titles.
  std::vector<std::string> outputs{};  ///< What each run of the arm printed.
};

struct ShownRuns {
  std::vector<ShownRun> runs{};
  std::string workload{};
  std::optional<int> rank{};
  double threshold_percent = 0;
};

/// The rebuilt timeline, and the typical reference, baseline and profiled runs of one part or one
/// rank, or of the whole. They point into `runs`.
ShownRuns show_experiment(const std::filesystem::path& folder, const Experiment& experiment,
                          std::span<const Sample> runs, const std::string& part,
                          std::optional<int> rank);

/// `other` is the profile that it is set beside, if any. It is not owned.
ShownRun show_profile(const Profile& profile, const Profile* other = nullptr);
/// Notes when calls hung, and when threads had the mask that only the profiler gives them.
void add_times_of_findings(ShownRun& shown, const Run& run, const Program& program,
                           const Arms& arms);
ShownRun show_program(const Program& program, bool with_costs);

}  // namespace cuperturb
