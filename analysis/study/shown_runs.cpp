#include "analysis/study/shown_runs.hpp"

#include <algorithm>

#include "analysis/checks/match/mask_changes.hpp"
#include "analysis/checks/speed.hpp"
#include "analysis/measure/bursts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/profile.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/replay/causes.hpp"
#include "analysis/study/correction/rebuilt_samples.hpp"
#include "analysis/study/experiment.hpp"

namespace cuperturb {
namespace {

const Timeline* with_timed_work(const Timeline* timeline) {
  return timeline != nullptr && timeline->can_tell.operation_times && !timeline->operations.empty()
             ? timeline
             : nullptr;
}

/// The settled steps in `time`, or else all of them.
StepRange steps_within(Window time, const Steps& loop) {
  StepRange range{loop.count, 0};
  for (const StepBlock& block : loop.blocks) {
    if (time.begin <= block.first_step.begin && block.first_step.end <= time.end) {
      range = {std::min(range.from, block.range.from), block.range.to};
    }
  }
  return range.size() > 0 ? range : loop.settled();
}

void add_shown(ShownRun& run, std::string name, Trace trace, Naming naming, bool with_costs,
               Window with_work = Window::all_time()) {
  ShownProcess& process = run.processes.emplace_back(
      ShownProcess{std::move(name), &trace.host(), with_timed_work(trace.gpu())});
  process.trace = std::make_unique<const Trace>(std::move(trace));

  const Places places(*process.trace);
  if (const auto loops = measure_steps(*process.trace, places, false);
      !loops.empty() && !run.step) {
    run.settled_at = end_of_warm_up(loops);
    run.step = loops.front().typical_in(steps_within(with_work, loops.front()));
  }
  process.bursts = find_bursts(*process.trace, naming, run.settled_at);
  if (with_costs && process.gpu != nullptr) {
    for (const Burst& burst : process.bursts) {
      process.costs.push_back(burst.end > run.settled_at && gpu_times_of(burst, false)
                                  ? costs_in(DependencyGraph(burst, *process.trace, places))
                                  : Costs{});
    }
  }
}

/// The one of median length. A run that failed goes before all others, since it is the finding.
const Sample* typical_run(Runs runs) {
  const auto failed = std::ranges::find(runs, false, &Sample::succeeded);
  if (failed != runs.end()) {
    return *failed;
  }
  std::ranges::stable_sort(runs, {}, [](const Sample* run) { return run->gpu.time_at_work(); });
  return runs.empty() ? nullptr : runs[runs.size() / 2];
}

std::vector<Window> times_with_mask(const Program& program, const CpuSet& mask) {
  std::vector<Window> times;
  for (const ProcessTrace* trace : program.witness_traces) {
    std::map<std::uint32_t, std::size_t> open;  // for each thread, an index into `times`
    for (const AffinityChange& change : trace->affinity_changes) {
      if (const auto ended = open.extract(change.target)) {
        times[ended.mapped()].end = change.time;
      }
      if (change.allowed == mask) {
        open[change.target] = times.size();
        times.push_back({change.time, program.ended});
      }
    }
  }
  return times;
}

std::vector<Samples> samples_in(const Comparison& comparison) {
  std::vector<Samples> all;
  for (const SpeedMeasure& measure : speed_measures(comparison)) {
    Samples samples{"", "", measure.evidence};
    for (const Paired& pair : measure.values) {
      if (pair.baseline > 0 && pair.profiled > 0) {
        samples.baseline.push_back(pair.baseline);
        samples.profiled.push_back(pair.profiled);
      }
    }
    if (!samples.baseline.empty()) {
      all.push_back(std::move(samples));
    }
  }
  return all;
}

/// Where one part or one rank of a stored experiment lies.
struct RunSource {
  const std::filesystem::path& folder;
  const Experiment& experiment;
  const std::string& part;
  std::optional<int> rank;

  [[nodiscard]] std::filesystem::path folder_of(const Sample& run) const {
    const std::filesystem::path whole = run_folder(folder, *entry_of(run, experiment));
    return rank ? whole / rank_folder_name(*rank) : whole;
  }

  /// As much of the run as the verdicts rest on.
  [[nodiscard]] Run counted_part_of(const Sample& sample) const {
    Run run = read_run(folder_of(sample));
    if (sample.is_traced_end) {
      return traced_end_of(std::move(run));
    }
    const std::optional<Window> window =
        part.empty() ? run.supervision.measured
                     : read_named_windows(folder_of(sample) / parts_file_name)[part];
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

  /// The arms must have been added, since the process takes its name from one.
  void add_rebuilt_pane(ShownRuns& all, const Sample& sample) const {
    const std::shared_ptr<const RebuiltRun> run =
        rebuild_again(folder, experiment, sample, part, rank);
    if (run == nullptr || all.runs.empty() || all.runs.front().processes.empty()) {
      return;
    }
    const auto busiest = std::ranges::max_element(all.runs.front().processes, {}, [](auto& each) {
      return each.host != nullptr ? each.host->calls.size() : 0;
    });
    ShownRun shown{.owner = run, .sample = &sample, .rebuilt = sample.rebuilt->notes.front()};
    add_shown(shown, busiest->name, run->trace(), {}, true, run->covered());
    if (sample.arm.profiler) {
      shown.profiler = experiment.profilers.at(*sample.arm.profiler);
    }
    all.runs.insert(all.runs.begin(), std::move(shown));
  }

  /// `comparison` is null for the arms without a profiler.
  void add_arm(ShownRuns& all, const Runs& runs, const Comparison* comparison) const {
    const Sample* const sample = typical_run(runs);
    if (sample == nullptr) {
      return;
    }
    const auto run = std::make_shared<const Run>(counted_part_of(*sample));
    const Program program = find_program(*run, experiment.command_in(sample->arm));
    ShownRun& shown =
        all.runs.emplace_back(show_program(program, sample->arm.role == Role::reference));
    shown.owner = run;
    shown.sample = sample;
    constexpr std::size_t more_than_the_workloads_print = 1 << 20;
    for (const Sample* each : runs) {
      const std::filesystem::path output = folder_of(*each) / stdout_file_name;
      if (std::error_code error; each->succeeded() && std::filesystem::exists(output, error)) {
        shown.outputs.push_back(read_file(output, more_than_the_workloads_print));
      }
    }
    if (comparison != nullptr) {
      shown.profiler = *comparison->profiler;
      shown.samples = samples_in(*comparison);
      const auto pair = std::ranges::find(comparison->arms.pairs, sample, &RunPair::profiled);
      if (comparison->steps.has_window && pair != comparison->arms.pairs.end()) {
        const StepPair& loop =
            comparison->steps.loops.front().rounds[pair - comparison->arms.pairs.begin()];
        shown.step = loop.profiled->typical_in(loop.judged);
      }
      add_times_of_findings(shown, *run, program, comparison->arms);
    }
  }
};

}  // namespace

void add_times_of_findings(ShownRun& shown, const Run& run, const Program& program,
                           const Arms& arms) {
  for (const ProcessTrace* trace : program.witness_traces) {
    for (const HostCall& call : trace->timeline.calls) {
      if (!call.returned && is_programs_own(call)) {
        shown.times[FindingKind::hang].push_back({call.begin, run.supervision.root_ended});
      }
    }
  }
  shown.times[FindingKind::crash] = shown.times[FindingKind::hang];
  if (const auto changes = find_mask_changes(arms); !changes.empty() && changes.front().gained) {
    shown.times[FindingKind::affinity] = times_with_mask(program, *changes.front().mask);
  }
}

ShownRun show_program(const Program& program, bool with_costs) {
  ShownRun run;
  std::vector<const ProcessTrace*> recorders = program.recorder_traces;
  for (WitnessedProcess& process : witnessed_processes(program, true)) {
    add_shown(run, base_name(process.witness->executable), std::move(process.trace), {},
              with_costs);
    std::erase_if(recorders, [&](auto* recorder) { return recorder->pid == process.witness->pid; });
  }
  for (const ProcessTrace* alone : recorders) {
    const Timeline& timeline = alone->timeline;
    if (!timeline.calls.empty() || with_timed_work(&timeline) != nullptr) {
      run.processes.push_back({base_name(alone->executable),
                               timeline.calls.empty() ? nullptr : &timeline,
                               with_timed_work(&timeline)});
    }
  }
  return run;
}

ShownRun show_profile(const Profile& profile, const Profile* other) {
  ShownRun run{.path = profile.path()};
  const Naming naming = other != nullptr ? naming_between(profile, *other) : Naming{true};
  for (const ProfiledProcess& process : profile.processes()) {
    const ImportedProcess& source = process.source;
    const std::string name = source.rank              ? "rank " + std::to_string(*source.rank)
                             : source.command.empty() ? "process " + std::to_string(source.pid)
                                                      : base_name(source.command.front());
    if (process.has_bursts) {
      add_shown(run, name, process.trace, naming, other == nullptr);
    } else if (with_timed_work(&source.timeline) != nullptr) {
      // Calls that are not on the GPU's clock would be drawn in the wrong place.
      run.processes.push_back({name, nullptr, &source.timeline});
    }
  }
  return run;
}

ShownRuns show_experiment(const std::filesystem::path& folder, const Experiment& experiment,
                          std::span<const Sample> runs, const std::string& part,
                          std::optional<int> rank) {
  const RunSource source{folder, experiment, part, rank};
  ShownRuns shown{.rank = rank, .threshold_percent = experiment.parameters.threshold_percent};
  const Unprofiled unprofiled = unprofiled_runs(runs);
  source.add_arm(shown, unprofiled.references, nullptr);
  source.add_arm(shown, unprofiled.baselines, nullptr);
  for (std::size_t index = 0; index < experiment.profilers.size(); ++index) {
    const Comparison comparison = compare_arms(experiment, runs, index);
    source.add_arm(shown, comparison.arms.attempts, &comparison);
  }
  if (const Sample* sample = best_rebuilt(runs)) {
    source.add_rebuilt_pane(shown, *sample);
  }
  return shown;
}

}  // namespace cuperturb
