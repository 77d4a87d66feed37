#include "analysis/report/views/views.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/phrases.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr const char* baseline_arm_title = "baseline";
constexpr const char* reference_note =
    " The baseline has no GPU timeline, so this run stands for it. It carries the recorder's "
    "lightest mode, which adds a little to each launch.";
constexpr const char* baseline_note =
    " Only the witness ran, which sees the driver calls and not the GPU.";
constexpr const char* calls_only_note =
    " No GPU timeline was recorded under this profiler. These are the program's driver calls, as "
    "the witness saw them; what the report says of the GPU is inferred.";

TitledRun titled_trace(const ShownRun& run, const ShownRuns& all) {
  const std::filesystem::path path(run.path);
  const bool is_last = &run == &all.runs.back();
  const char* const side = all.runs.size() == 1 ? "" : is_last ? "after: " : "before: ";
  return {&run, side + (path.has_filename() ? path : path.parent_path()).filename().string(), "",
          is_last};
}

TitledRun titled_arm(const ShownRun& run, std::optional<int> rank) {
  const Sample& sample = *run.sample;
  if (run.rebuilt) {
    return {&run, "rebuilt",
            fmt::format("{} The calls are a baseline run's, and the GPU's durations {}.",
                        text_of(*run.rebuilt),
                        run.profiler ? "those under " + run.profiler->name : "the reference's")};
  }
  const std::string origin = fmt::format(
      "Round {}{}{}.", sample.round, rank ? fmt::format(", rank {}", *rank) : "",
      sample.succeeded() ? "" : ": the program " + ending_text(sample.ending, sample.code));
  if (run.profiler) {
    return {
        &run, run.profiler->name + (run.profiler->simulation ? " (simulation)" : ""),
        origin + (std::ranges::none_of(run.processes, &ShownProcess::gpu) ? calls_only_note : ""),
        true};
  }
  return sample.arm.role == Role::reference
             ? TitledRun{&run, "reference", origin + reference_note}
             : TitledRun{&run, baseline_arm_title, origin + baseline_note};
}

void assign_marks(TitledRun& run, const ShownRuns& all, const Report& report) {
  const Sample* const sample = run.shown->sample;
  const auto is_here = [&](const auto& item) {
    return sample == nullptr || (item.workload == all.workload && item.rank == all.rank);
  };
  for (const Finding& finding : report.findings) {
    if (run.is_judged && finding.status == Status::found && is_here(finding) &&
        (sample == nullptr || finding.profiler == run.shown->profiler->name)) {
      run.findings.push_back(&finding);
    }
  }
  for (const Cause& cause : report.causes) {
    if (is_here(cause) &&
        (sample == nullptr ? run.is_judged
                           : run.shown->rebuilt || sample->arm.role == Role::reference)) {
      run.causes.push_back(&cause);
    }
  }
}

void add_workload(Views& all, const ShownRuns& shown, const Report& report, ViewDetail detail) {
  WorkloadViews& views = all.workloads.emplace_back(WorkloadViews{shown.workload});
  all.threshold_percent = shown.threshold_percent;
  std::vector<TitledRun> runs;
  for (const ShownRun& run : shown.runs) {
    TitledRun& titled = runs.emplace_back(run.sample != nullptr ? titled_arm(run, shown.rank)
                                                                : titled_trace(run, shown));
    assign_marks(titled, shown, report);
    if (run.sample == nullptr && run.processes.empty()) {
      all.untimed_traces.push_back(titled.title);
    } else if (run.sample != nullptr && !run.rebuilt && run.sample->arm.role != Role::reference) {
      append(views.affinity, affinity_rows(titled.title, run.sample->masks));
      add_curves(views.curves, titled.title, run.outputs, shown.workload);
    }
    for (const Samples& samples : run.samples) {
      views.samples.push_back(samples);
      views.samples.back().baseline_title = baseline_arm_title;
      views.samples.back().profiled_title = titled.title;
    }
  }
  add_timelines(views, runs, detail);
}

}  // namespace

std::shared_ptr<const Views> views_of(const std::vector<std::function<ShownRuns()>>& shown,
                                      const Report& report, ViewDetail detail) {
  if (detail == ViewDetail::none || shown.empty()) {
    return nullptr;
  }
  const auto views = std::make_shared<Views>();
  for (const auto& show : shown) {
    add_workload(*views, show(), report, detail);
  }
  return views;
}

}  // namespace cuperturb
