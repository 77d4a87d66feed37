#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analysis/checks/match/comparison.hpp"
#include "analysis/checks/match/mask_changes.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/measure/rank_digest.hpp"
#include "analysis/measure/run_slice.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/report/views/memory_curves.hpp"
#include "analysis/report/views/thread_views.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr const char* reference_note =
    "The baseline has no GPU timeline, so this run stands for it. It carries the recorder's "
    "lightest mode, which adds a little to each launch.";
constexpr const char* baseline_note =
    "Only the witness ran, which sees the driver calls and not the GPU.";
constexpr const char* calls_only_note =
    "No GPU timeline was recorded under this profiler. These are the program's driver calls, as "
    "the witness saw them; what the report says of the GPU is inferred.";

std::string arm_title(const Profiler& profiler) {
  return profiler.name + (profiler.simulation ? " (simulation)" : "");
}

/// The one of median length. A run that failed goes before all others, since it is the finding.
const Sample* typical_run(Runs runs) {
  const auto failed = std::ranges::find(runs, false, &Sample::succeeded);
  if (failed != runs.end()) {
    return *failed;
  }
  std::ranges::stable_sort(
      runs, {}, [](const Sample* run) { return run->gpu.last_wait - run->gpu.first_submit; });
  return runs.empty() ? nullptr : runs[runs.size() / 2];
}

/// Under a launcher, the one with the gravest finding.
std::optional<int> rank_to_draw(const Report& report) {
  const auto gravest = std::ranges::find(report.findings, Status::found, &Finding::status);
  return gravest != report.findings.end() && gravest->rank ? gravest->rank
                                                           : report.experiment.value().shown_rank;
}

void add_samples(std::vector<Samples>& all, const Comparison& comparison,
                 const std::vector<Paired>& pairs, const std::string& metric, const char* unit) {
  Samples samples{baseline_arm_title, arm_title(comparison.profiler),
                  evidence_from(decide(pairs, comparison.rule), metric, unit, "")};
  for (const auto& [baseline, profiled] : pairs) {
    if (baseline > 0 && profiled > 0) {
      samples.baseline.push_back(baseline);
      samples.profiled.push_back(profiled);
    }
  }
  if (!samples.baseline.empty()) {
    all.push_back(std::move(samples));
  }
}

void add_samples(std::vector<Samples>& all, const Comparison& comparison) {
  add_samples(all, comparison, comparison.program_times(), program_time_metric, "ns");
  for (std::size_t index = 0; index < comparison.parameters.metrics.size(); ++index) {
    std::vector<Paired> pairs;
    for (const auto& [baseline, profiled] : comparison.arms.pairs) {
      pairs.push_back(
          {baseline->metrics.at(index).value_or(0), profiled->metrics.at(index).value_or(0)});
    }
    add_samples(all, comparison, pairs, comparison.parameters.metrics[index].name, "");
  }
}

std::map<FindingKind, std::vector<Window>> times_of_findings(const Run& run, const Program& program,
                                                             const Arms& arms) {
  std::map<FindingKind, std::vector<Window>> times;
  times[FindingKind::hang] = times[FindingKind::crash] =
      times_in_unfinished_calls(program, run.supervision.root_ended);
  if (const auto changes = find_mask_changes(arms); !changes.empty() && changes.front().gained) {
    times[FindingKind::affinity] = times_with_mask(program, *changes.front().mask);
  }
  return times;
}

/// Draws one part or one rank of a stored experiment, or the whole of one that has neither.
class ExperimentDrawer {
 public:
  ExperimentDrawer(const std::filesystem::path& folder, const Experiment& experiment,
                   std::string part, std::optional<int> rank)
      : folder_(folder), experiment_(experiment), part_(std::move(part)), rank_(rank) {}

  WorkloadViews draw(std::span<const Sample> runs, const Report& report, ViewDetail detail) && {
    views_.workload = report.findings.empty() ? part_ : report.findings.front().workload;
    const Unprofiled unprofiled = unprofiled_runs(runs);
    if (TracedRun* reference = add_run("reference", unprofiled.references, reference_note)) {
      for (const Cause& cause : report.causes) {
        if (cause.rank == rank_) {
          reference->causes.push_back(&cause);
        }
      }
    }
    add_run(baseline_arm_title, unprofiled.baselines, baseline_note);
    add_arm(baseline_arm_title, unprofiled.baselines);
    for (std::size_t index = 0; index < experiment_.profilers.size(); ++index) {
      add_profiler(Comparison(experiment_, runs, index), report);
    }
    add_timelines(views_, traced_, detail);
    return std::move(views_);
  }

 private:
  [[nodiscard]] std::filesystem::path folder_of(const Sample& run) const {
    const auto entry = std::ranges::find_if(experiment_.runs, [&run](const RunEntry& known) {
      return known.arm == run.arm && known.round == run.round;
    });
    const std::filesystem::path folder = run_folder(folder_, *entry);
    return rank_ ? folder / rank_folder_name(*rank_) : folder;
  }

  /// As much of the run as the verdicts rest on.
  [[nodiscard]] Run counted_part_of(const Sample& digest) const {
    const std::filesystem::path folder = folder_of(digest);
    Run run = read_run(folder);
    const std::optional<Window> window = part_.empty()
                                             ? run.supervision.measured
                                             : read_named_windows(folder / parts_file_name)[part_];
    if (!window) {
      return run;
    }
    for (ProcessTrace& trace : run.traces) {
      for (std::vector<NamedSpan>* spans : {&trace.timeline.ranges, &trace.timeline.overheads}) {
        std::erase_if(*spans, [&window](const NamedSpan& span) {
          return span.end < window->begin || span.begin >= window->end;
        });
      }
    }
    return slice_of(std::move(run), *window);
  }

  TracedRun* add_run(const std::string& title, const Runs& runs, const std::string& note) {
    const Sample* const digest = typical_run(runs);
    if (digest == nullptr) {
      return nullptr;
    }
    const Run& run = read_runs_.emplace_back(counted_part_of(*digest));
    const std::string origin = fmt::format(
        "Round {}{}{}.", digest->round, rank_ ? fmt::format(", rank {}", *rank_) : "",
        digest->succeeded() ? "" : ": the program " + ending_text(digest->ending, digest->code));
    traced_.push_back({title, traced_processes(find_program(run, experiment_.command)),
                       note.empty() ? origin : origin + " " + note});
    return &traced_.back();
  }

  void add_arm(const std::string& title, const Runs& runs) {
    if (const Sample* const typical = typical_run(runs)) {
      append(views_.affinity, affinity_rows(title, typical->masks));
    }
    std::vector<std::filesystem::path> folders;
    for (const Sample* run : runs) {
      if (run->succeeded()) {
        folders.push_back(folder_of(*run));
      }
    }
    add_curves(views_.curves, title, folders, views_.workload);
  }

  void add_profiler(const Comparison& comparison, const Report& report) {
    const Profiler& profiler = comparison.profiler;
    const std::string title = arm_title(profiler);
    add_samples(views_.samples, comparison);
    add_arm(title, comparison.arms.attempts);
    TracedRun* const run = add_run(title, comparison.arms.attempts, "");
    if (run == nullptr) {
      return;
    }
    run->is_judged = true;
    const Run& read = read_runs_.back();
    run->times = times_of_findings(read, find_program(read, experiment_.command), comparison.arms);
    if (std::ranges::none_of(run->processes, &TracedProcess::gpu)) {
      run->note += std::string(" ") + calls_only_note;
    }
    for (const Finding& finding : report.findings) {
      if (finding.status == Status::found && finding.profiler == profiler.name &&
          finding.rank == rank_) {
        run->findings.push_back(&finding);
      }
    }
  }

  const std::filesystem::path& folder_;
  const Experiment& experiment_;
  std::string part_;
  std::optional<int> rank_;
  std::deque<Run> read_runs_;  // `traced_` points into these
  std::vector<TracedRun> traced_;
  WorkloadViews views_;
};

}  // namespace

std::shared_ptr<const Views> views_of_experiment(const std::filesystem::path& folder,
                                                 const Experiment& experiment,
                                                 std::span<const Sample> runs,
                                                 const std::string& workload, const Report& report,
                                                 ViewDetail detail) {
  if (detail == ViewDetail::none) {
    return nullptr;
  }
  const std::optional<int> rank = rank_to_draw(report);
  const auto part = std::ranges::find(experiment.parts, workload);
  WorkloadViews views;
  if (rank) {
    views = ExperimentDrawer(folder, experiment_of_rank(experiment, *rank), "", rank)
                .draw(samples_of_rank(runs, *rank), report, detail);
  } else if (part != experiment.parts.end()) {
    views = ExperimentDrawer(folder, experiment, workload, std::nullopt)
                .draw(samples_of_part(runs, part - experiment.parts.begin()), report, detail);
  } else {
    views = ExperimentDrawer(folder, experiment, "", std::nullopt).draw(runs, report, detail);
  }
  const auto all = std::make_shared<Views>(Views{{}, experiment.parameters.threshold_percent});
  all->workloads.push_back(std::move(views));
  return all;
}

}  // namespace cuperturb
