#include <algorithm>
#include <deque>
#include <future>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/summary.hpp"
#include "analysis/measure/totals.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/profiles/import_trace.hpp"
#include "analysis/study/breakdown.hpp"
#include "analysis/study/cause_ranking.hpp"
#include "analysis/study/step_summary.hpp"
#include "analysis/study/traces/open_profile.hpp"
#include "analysis/study/traces/trace_causes.hpp"
#include "analysis/study/traces/traces.hpp"

namespace cuperturb {
namespace {

Totals totals_of(const Profile& profile, const std::deque<Places>& places) {
  Totals totals;
  for (std::size_t index = 0; index < places.size(); ++index) {
    add_totals(totals, profile.processes()[index].trace, places[index]);
  }
  return totals;
}

void add_steps(Study& study, const GpuWork& work) {
  append(study.figures.traces.front().figures, step_figures_of(work));
  if (work.loops.empty() && work.whole.settled.count > 0) {
    study.remarks.front().emplace_back(Reason::no_loop);
  }
}

template <typename Show>
void add_shown_trace(Study& study, std::shared_ptr<const void> owner, Show show) {
  study.shown = {[owner = std::move(owner), show] {
    ShownRuns shown;
    shown.runs.push_back(show());
    shown.runs.back().owner = owner;
    return shown;
  }};
}

/// The witness names every stream and event, so its calls are followed as in an experiment.
Study study_witnessed(const std::shared_ptr<const TraceFolder>& content, const std::string& path) {
  const Program program = program_in(*content);
  TraceSummary summary{path, native_format};
  std::vector<const Timeline*> timelines;
  for (const ProcessTrace* recorder : program.recorder_traces) {
    if (const Timeline& timeline = recorder->timeline; timeline.can_tell.operations) {
      timelines.push_back(&timeline);
      summary.gpu = timeline.devices.empty() ? summary.gpu : timeline.devices.front().name;
    }
  }
  summary.timeline = summarize(timelines);
  const GpuWork work = gpu_work_of(program);
  const std::vector<std::string>& command = content->traces.front().arguments;
  Study study{.causes = causes_in(work),
              .warnings = native_warnings(*content),
              .remarks = {{}},
              .settling_command = run_command_text(command, "")};
  study.figures.timeline = summary.timeline;
  study.figures.traces = {std::move(summary)};
  add_steps(study, work);
  study.figures.breakdown = breakdown_of(work);
  study.figures.kernel_questions = kernel_questions_in(work.totals, command);
  add_shown_trace(study, content, [program, path] {
    ShownRun run = show_program(program, true);
    run.path = path;
    return run;
  });
  return study;
}

}  // namespace

Study study_trace(const std::shared_ptr<const Profile>& profile) {
  std::deque<Places> places;
  for (const ProfiledProcess& process : profile->processes()) {
    places.emplace_back(process.trace);
  }
  Study study;
  // Either half takes about as long as the other.
  auto totals = std::async([&] {
    add_summary(study, *profile);
    return totals_of(*profile, places);
  });
  TraceCauses found = find_causes(*profile, places);
  found.work.totals = totals.get();
  append(study.remarks.back(), std::move(found.remarks));
  study.causes = std::move(found.causes);
  study.warnings = profile->warnings();

  add_steps(study, found.work);

  Report& figures = study.figures;
  figures.timeline = figures.traces.front().timeline;
  figures.breakdown = breakdown_of(found.work);
  for (BreakdownRow& row : figures.breakdown) {
    for (Evidence& measurement : row.measurements) {
      measurement.source = trace_source;
    }
  }
  figures.kernel_questions = kernel_questions_in(found.work.totals, profile->command());
  add_shown_trace(study, profile, [shown = profile.get()] { return show_profile(*shown); });
  return study;
}

Study study_trace(const std::filesystem::path& path, const AnalysisOptions& options) {
  std::optional<TraceFolder> native = read_native_traces(path);
  if (!native) {
    return study_trace(
        std::make_shared<const Profile>(import_trace(path, options.export_nsys), path));
  }
  if (busiest_process(program_in(*native)) != nullptr) {
    return study_witnessed(std::make_shared<const TraceFolder>(std::move(*native)), path);
  }
  const auto profile = profile_of(*native, path);
  Study study = study_trace(profile);
  if (!profile->processes().empty() && profile->counts().submits_with_work == 0) {
    study.warnings.emplace_back(Reason::causes_need_witness);
  }
  return study;
}

}  // namespace cuperturb
