// The result of an analysis. Every output format renders this and nothing else.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuperturb/evidence.hpp"
#include "cuperturb/rebuilt.hpp"
#include "cuperturb/upgrade.hpp"

namespace cuperturb {

inline constexpr int report_schema_version = 1;

enum class FindingKind {
  hang,
  crash,
  serialization,
  overlap_loss,
  blocking_launch,
  starvation,
  launch_overhead,
  affinity,
  slowdown,
  speedup,
  kernel_time,
  work_change,
  residual,
  memory_growth,
  // Only across an upgrade.
  regression,
  workload_failed,
  missing,
};

enum class CauseKind {
  pageable_copy,
  default_stream,
  implicit_sync,
  lazy_loading,
  gpu_full,
  gpu_underfilled,
  queue_limit,
  launch_blocking,
  host_bound,
  narrow_affinity,
  slow_call,
  copy_bound,
  page_faults,
  cpu_quota,
};

/// What a row of a breakdown is about.
enum class Scope { kernel, stream, call, range };

std::string_view name_of(FindingKind kind);
std::string_view name_of(CauseKind kind);
std::string_view name_of(Scope scope);
std::optional<FindingKind> finding_kind_named(std::string_view name);
/// Those that a profiler is checked for, in the order in which reports list them: the gravest
/// first.
std::vector<FindingKind> all_finding_kinds();
std::vector<FindingKind> upgrade_finding_kinds();
std::vector<CauseKind> all_cause_kinds();

/// Stretches of time in which one stream was busy, from the start of a typical burst.
struct Lane {
  struct Stretch {
    std::int64_t begin_ns = 0;
    std::int64_t end_ns = 0;
    bool is_copy = false;
  };
  std::vector<Stretch> stretches;
};

/// The same burst on the GPU, without and with the profiler.
struct BurstPicture {
  std::vector<Lane> reference;
  std::vector<Lane> profiled;
};

/// Where in the program something happens. What is unknown or beside the point is empty.
struct Place {
  std::string kernel{};  ///< Demangled.
  std::string shape{};   ///< "264 × 1024": blocks, then threads in each.
  std::string call{};
  std::string stream{};  ///< "default", or a number in the order of first use.
  std::string range{};   ///< The innermost NVTX range.

  bool operator==(const Place&) const = default;
};

/// What one check says of one rank.
struct RankVerdict {
  int rank = 0;
  bool is_profiled = true;
  Status status = Status::inconclusive;
  std::string summary;
  std::vector<Evidence> evidence;
  std::optional<double> program_cost;
};

struct Finding {
  FindingKind kind = FindingKind::slowdown;
  Status status = Status::inconclusive;
  std::string summary;
  std::string advice{};  ///< If inconclusive: what would settle it.
  std::vector<Evidence> evidence{};
  bool needs_more_rounds = false;  ///< Inconclusive from noise alone, not from missing evidence.
  std::string profiler{};
  std::string workload{};
  /// The time lost, as a share of the whole program's baseline time.
  std::optional<double> program_cost{};
  std::optional<BurstPicture> picture{};
  Place place{};
  /// Under a launcher: the worst rank, which the fields above describe, and every rank's verdict.
  std::optional<int> rank{};
  std::vector<RankVerdict> ranks{};
  bool accepted = false;  ///< A policy knows of it, so it trips no gate.
  /// It is found, but costs nothing, so it is in no headline and `--fail-on any` passes it.
  bool is_harmless = false;
  bool lacks_gpu_work = false;  ///< That is why it does not apply.
};

/// What further experiments showed that a finding depends on.
struct Explanation {
  /// Profiled over baseline, of a step or else of the program's time.
  struct Cost {
    double ratio = 1;
    std::optional<double> low{};
    std::optional<double> high{};
  };

  struct Trial {
    std::string change;  ///< Against the last trial that still had the finding.
    Status status = Status::inconclusive;
    std::string folder;   ///< Its experiment, within the first one's folder.
    std::string hides{};  ///< What the profile no longer shows; empty if nothing, or unknown.
    std::optional<Cost> cost{};
  };

  std::string profiler;
  FindingKind kind = FindingKind::slowdown;
  std::vector<std::string> conditions{};  ///< Without any one of them the finding is gone.
  std::vector<std::string> undecided{};   ///< Those whose trial was inconclusive or failed.
  /// An experiment ran it and cleared it of the finding. Empty if none was.
  std::string clean_command{};
  std::vector<std::string> remaining{};  ///< The kinds that were still found under it.
  std::vector<Trial> trials{};
  std::optional<Cost> cost{};   ///< Of the profiler as it was given.
  bool is_provisional = false;  ///< Each trial was one start of a job.
};

/// Why work runs in turn, or the GPU idles, whatever the profiler does.
struct Cause {
  CauseKind kind = CauseKind::host_bound;
  std::string summary;
  std::string advice;
  Place place;            ///< Where it costs most.
  double cost_ns = 0;     ///< About how much sooner one run would end without it.
  double cost_share = 0;  ///< Of the time from first submit to last wait.
  std::string workload{};
  std::optional<int> rank{};  ///< Where it costs most, under a launcher.
};

/// One kernel and launch shape, stream, driver call or NVTX range.
struct BreakdownRow {
  Scope scope = Scope::kernel;
  std::string name;
  std::string shape{};
  double count = 0;  ///< Calls or pieces of work in one run.
  /// Means for one of them: "call", "on the GPU" and "burst", each where it is known.
  std::vector<Evidence> measurements{};
  std::string profiler{};
  std::string workload{};
};

/// A timeline cannot show why a kernel is slow; this names the command that can.
struct KernelQuestion {
  Place place;
  double share = 0;  ///< Of all kernel time.
  std::string command;
  std::string workload{};
};

/// A figure is absent where the trace cannot tell.
struct TimelineSummary {
  std::optional<std::int64_t> kernels;
  std::optional<std::int64_t> copies;
  std::optional<std::int64_t> devices;
  std::optional<std::int64_t> streams;
  std::optional<std::int64_t> kernel_time_ns;
  std::optional<std::int64_t> kernel_busy_ns;
  std::optional<std::int64_t> peak_concurrent_kernels;
  std::optional<std::int64_t> copy_compute_overlap_ns;
  std::optional<double> overlap_share;
  /// The time with an NCCL kernel running, and with another kernel beside it.
  std::optional<std::int64_t> communication_ns;
  std::optional<std::int64_t> communication_compute_overlap_ns;
  std::optional<std::int64_t> copy_time_ns{};
  /// For each device, then summed: from its first work to its last, and the time with any running.
  std::optional<std::int64_t> span_ns{};
  std::optional<std::int64_t> gpu_busy_ns{};
  std::optional<std::int64_t> longest_idle_ns{};
  std::optional<std::int64_t> profiler_overhead_ns{};  ///< By the profiler's own records.
};

/// One trace, or one folder of them.
struct TraceSummary {
  std::string path;
  std::string format;  ///< cuperturb, nsys, nvprof, kineto, cuda-profile or simple-streams.
  std::string tool_version{};
  std::string gpu{};
  std::string driver{};
  TimelineSummary timeline{};
  std::vector<Evidence> figures{};  ///< What else it states. The values are under `profiled`.
  std::vector<std::string> remarks{};
  std::vector<std::string> profiler_options{};  ///< The costly ones that the file says were on.
  bool hides_graphs = false;  ///< Then `timeline` lacks the work inside some. A warning says so.
};

/// What shows that the host kept its speed between the runs.
enum class Steadiness {
  rounds,    ///< The rounds measure how much it did not.
  probed,    ///< A fixed piece of work was timed in both runs.
  repeated,  ///< The runs without a profiler agree.
  unknown,
};
std::string_view name_of(Steadiness steadiness);

/// One turn of the program's main loop, without warm-up. Under a window, the steps in it.
struct StepSummary {
  std::int64_t count = 0;  ///< Those that are compared, in each run.
  std::int64_t total = 0;  ///< All that a plain run makes.
  double baseline_ns = 0;
  double profiled_ns = 0;
  double ratio = 1;
  std::optional<double> low{};
  std::optional<double> high{};
  std::optional<double> baseline_gpu_busy{};  ///< Shares of the step.
  std::optional<double> profiled_gpu_busy{};
  std::optional<std::int64_t> window_from{};  ///< The first step in the window, counted from zero.
  bool is_window_inferred = false;            ///< From the steps' speed alone.
  std::optional<Evidence> before{};           ///< A step before the window, and one after it.
  std::optional<Evidence> after{};
  Steadiness steadiness = Steadiness::rounds;
};

struct ProfilerSummary {
  std::string name;
  bool simulation = false;
  int rounds = 0;
  /// What shows that the profiler was at work; empty if nothing does.
  std::string activity;
  /// Time before and after the program's own, and what the runs used.
  std::vector<Evidence> measurements;
  /// The time for the same submits in each phase of the run.
  std::vector<Evidence> phases{};
  std::optional<StepSummary> step{};        ///< Absent without a loop.
  bool left_a_profile = false;              ///< With GPU work, for `cuperturb correct`.
  std::vector<Reading> readings{};          ///< One of each kind.
  std::optional<RebuiltSummary> rebuilt{};  ///< Absent unless it left a profile with GPU work.
};

struct ExperimentSummary {
  std::vector<std::string> command;
  std::string started;  ///< UTC, ISO 8601.
  std::string gpu;      ///< Empty if there was none.
  std::string driver;
  std::uint64_t seed = 0;
  double threshold_percent = 0;
  int rounds = 0;
  double seconds = 0;
  std::string stop_reason;
  bool provisional = false;  ///< One pair of runs: only what is structural or large is found.
  std::vector<ProfilerSummary> profilers;
  /// Process time with the witness (`profiled`) against nothing injected (`baseline`).
  std::optional<Evidence> witness_cost;
  std::string launcher{};  ///< Its name; empty if there was none.
  std::optional<int> ranks{};
  /// The rank that `profilers`, `witness_cost` and the breakdown describe.
  std::optional<int> shown_rank{};
  Setting setting{};
  int starts = 0;  ///< How often the program was started.
  bool is_of_unprofiled_rank = false;
};

struct WorkloadSummary {
  std::string name;
  std::string path;  ///< Of its experiment, which other workloads may share.
  std::optional<ExperimentSummary> experiment;  ///< Absent if it never ran or cannot be read.
};

struct SuiteSummary {
  std::vector<std::string> profilers;
  std::vector<WorkloadSummary> workloads;
  double seconds = 0;
};

/// Timelines, samples and maps for the formats that draw; see views.hpp.
struct Views;

struct Report {
  std::string path;
  std::optional<SuiteSummary> suite;
  std::optional<ExperimentSummary> experiment;
  std::optional<TimelineSummary> timeline;
  std::vector<Finding> findings;
  std::vector<Explanation> explanations;
  std::vector<Cause> causes;  ///< For each workload, the costliest first.
  std::vector<BreakdownRow> breakdown;
  std::vector<KernelQuestion> kernel_questions;
  std::vector<std::string> warnings;
  std::vector<TraceSummary> traces{};  ///< The one that was read, or BEFORE and AFTER.
  bool is_of_other_work = false;       ///< The two traces are, so nothing was compared.
  std::optional<UpgradeSummary> upgrade{};
  std::shared_ptr<const Views> views{};  ///< Null unless AnalysisOptions::views asks for them.
  std::optional<std::string> driver{};   ///< The one that AnalysisOptions::driver picked.
};

}  // namespace cuperturb
