#include "analysis/measure/run_digest.hpp"

#include <algorithm>

#include "analysis/measure/last_call.hpp"
#include "analysis/measure/rank_digest.hpp"
#include "analysis/measure/run_slice.hpp"
#include "analysis/measure/trace_health.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/printed_metrics.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/stats/decision.hpp"

namespace cuperturb {
namespace {

// Keeps the error of a sampled start within a twentieth of the time measured.
constexpr Nanoseconds samples_for_a_timing = 20;

void add_times(Sample& digest, const Supervision& supervision, const Program& program) {
  digest.process_ns = static_cast<double>(supervision.all_ended - supervision.started);
  digest.cpu_ns = static_cast<double>(supervision.cpu_time);
  digest.peak_memory_bytes = static_cast<double>(supervision.peak_memory_bytes);
  if (program.presence == Presence::unseen) {
    return;
  }
  const Nanoseconds length = program.ended - program.began;
  if (program.presence == Presence::witnessed ||
      length >= samples_for_a_timing * supervision.longest_sampling_gap) {
    digest.program_ns = static_cast<double>(length);
  }
  const bool by_work = !digest.gpu.empty();
  digest.before_program_ns = static_cast<double>(
      (by_work ? digest.gpu.first_submit : program.began) - supervision.started);
  digest.after_program_ns =
      static_cast<double>(supervision.all_ended - (by_work ? digest.gpu.last_wait : program.ended));
  Nanoseconds ended = digest.ending != Ending::stopped ? supervision.root_ended
                      : supervision.measured           ? supervision.measured->end
                                                       : program.ended;
  if (digest.ended_by_profiler && digest.collection) {
    ended = std::min(ended, digest.collection->during.end);
  }
  digest.since_last_submit_ns =
      static_cast<double>(ended - (by_work ? digest.gpu.last_submit : supervision.started));
}

std::string unfinished_call_in(const Timeline& timeline) {
  NameId last_kernel = 0;
  for (const HostCall& call : timeline.calls) {
    if (!is_programs_own(call)) {
      continue;
    }
    last_kernel = call.kernel != 0 ? call.kernel : last_kernel;
    if (!call.returned) {
      const char* const link = call.kernel != 0 ? ", launching " : ", after launching ";
      return timeline.names[call.api] +
             (last_kernel != 0 ? link + kernel_text(timeline.names[last_kernel]) : "");
    }
  }
  return "";
}

/// A probe outside the profiler's window says nothing about the profiler. Of many inside, only the
/// middle ones count: the edges are uncertain, and rare accidents must not add up to a verdict.
std::vector<CanaryProbe> probes_that_count(std::vector<CanaryProbe> probes, Window during) {
  constexpr std::ptrdiff_t most = 12;  // Six of each pattern, as in a baseline.
  std::erase_if(probes, [during](const CanaryProbe& probe) { return !during.holds(probe.time); });
  const std::ptrdiff_t kept = std::min(std::ssize(probes), most);
  const auto first = probes.begin() + (std::ssize(probes) - kept) / 2;
  return {first, first + kept};
}

void add_witness_trace(Sample& digest, const ProcessTrace& trace) {
  digest.uses_cuda |= !trace.timeline.calls.empty();
  digest.witness_complete &= !has_gaps(trace);
  if (digest.collection) {
    append(digest.canary_probes, probes_that_count(trace.canary_probes, digest.collection->during));
  }
  if (digest.unfinished_call.empty()) {
    digest.unfinished_call = unfinished_call_in(trace.timeline);
  }
  for (const Notice& notice : trace.notices) {
    if (notice.code == format::NoticeCode::tool_loaded) {
      digest.tool_libraries.insert(notice.text);
    }
  }
}

void add_loaded_versions(Sample& digest, const Run& run) {
  for (const ProcessTrace& trace : run.traces) {
    if (const Notice* driver = trace.find_notice(format::NoticeCode::driver_loaded)) {
      digest.loaded_versions["driver.libcuda"] = driver->text;
    }
    if (const Notice* cupti = trace.find_notice(format::NoticeCode::cupti_loaded)) {
      digest.loaded_versions["cupti"] = cupti->text;
    }
  }
}

void add_warnings(Sample& digest, const std::vector<const ProcessTrace*>& traces) {
  for (const ProcessTrace* trace : traces) {
    const std::vector<std::string> warnings =
        trace_warnings(*trace, digest.ending == Ending::stopped);
    digest.warnings.insert(digest.warnings.end(), warnings.begin(), warnings.end());
  }
}

/// What the profiler's window did to a run. It is found before the run is cut into slices.
struct Coverage {
  std::optional<Collection> collection;
  bool ended_program = false;
};

Coverage coverage_of(const Run& run, const std::vector<std::string>& command,
                     const ProfilerWindow& window) {
  const Program program = find_program(run, command);
  const auto collection = find_collection(run, program, window);
  return {collection,
          window.ends_program && collection && was_ended_by_profiler(run, program, *collection)};
}

void add_gpu_work(Sample& digest, const Program& program, const Coverage& coverage) {
  digest.collection = coverage.collection;
  digest.ended_by_profiler = coverage.ended_program;
  digest.ending = coverage.ended_program ? Ending::stopped : digest.ending;
  const Window during = digest.collection ? digest.collection->during : Window::all_time();
  digest.is_partial = digest.ending == Ending::stopped || during.begin > program.began ||
                      during.end < program.ended;
  digest.gpu = gpu_work_of(program, digest.is_partial ? std::optional(during) : std::nullopt);
}

void add_timeline_warnings(Sample& digest) {
  const LaunchCounts& launches = digest.gpu.kernel_launches;
  if (launches.recorded < launches.witnessed && digest.recorder_attached && !digest.is_partial &&
      digest.succeeded()) {
    digest.warnings.push_back("The recorder has no kernel for " +
                              counted(launches.witnessed - launches.recorded, "launch call") + ".");
  }
  if (const std::uint64_t early = digest.gpu.work_before_its_call; early > 0) {
    digest.warnings.push_back("The recorder puts " + counted(early, "GPU operation") +
                              " before the call that submitted it; its clock is off.");
  }
}

Sample digest_counted_part(const Run& run, const std::vector<std::string>& command,
                           const Coverage& coverage) {
  const Program program = find_program(run, command);
  Sample digest;
  digest.ending = run.supervision.ending;
  digest.code = run.supervision.code;
  digest.presence = program.presence;
  digest.program_exit_status = program.exit_status;
  digest.may_hide_a_process = may_hide_a_process(run);
  digest.gpu_condition = run.supervision.gpu;
  add_gpu_work(digest, program, coverage);
  digest.masks = thread_masks_of(run, program);
  digest.cpus = cpu_supply_of(program, run.supervision.gpu);
  add_times(digest, run.supervision, program);

  digest.witness_complete = program.presence == Presence::witnessed &&
                            !program.partly_unwitnessed && run.unreadable.empty();
  for (const ProcessTrace* trace : program.witness_traces) {
    add_witness_trace(digest, *trace);
    digest.is_root |= trace->pid == run.supervision.root_pid;
  }
  for (const ProcessTrace* trace : program.recorder_traces) {
    digest.recorder_attached |=
        trace->find_notice(format::NoticeCode::attached) != nullptr && !gave_up(*trace);
  }
  digest.last_call = digest.succeeded() ? "" : last_call_of(program);
  digest.warnings = run.unreadable;
  if (run.supervision.leftovers_ended > 0) {
    digest.warnings.emplace_back("Processes outlived the run and were ended; see --grace.");
  }
  add_loaded_versions(digest, run);
  add_warnings(digest, program.witness_traces);
  add_warnings(digest, program.recorder_traces);
  add_timeline_warnings(digest);
  return digest;
}

/// A process that fails did so in the first part that it did not finish. Where that is not certain,
/// the run counts for no part, like an interrupted one.
void share_out_failure(std::vector<Sample>& parts, std::size_t finished) {
  for (std::size_t index = 0; index < parts.size() && parts.size() > 1; ++index) {
    if (finished == parts.size() || index > finished) {
      parts[index].warnings.push_back("A run is left out: the process " +
                                      ending_text(parts[index].ending, parts[index].code) +
                                      ", perhaps in another of its workloads.");
      parts[index].ending = Ending::interrupted;
    } else if (index < finished) {
      parts[index].ending = Ending::exited;
      parts[index].code = 0;
    }
  }
}

std::vector<Sample> digest_parts(const Run& run, const Experiment& experiment,
                                 const Coverage& coverage,
                                 const std::map<std::string, Window>& windows) {
  std::vector<Sample> parts;
  std::size_t finished = 0;
  for (const std::string& part : experiment.parts) {
    const auto known = windows.find(part);
    const Window window = known != windows.end() ? known->second : Window{};
    finished += known != windows.end() ? 1 : 0;
    Coverage own = coverage;
    if (known != windows.end() && own.collection &&
        (own.collection->during.end <= window.begin ||
         own.collection->during.begin >= window.end)) {
      own.collection.reset();
    }
    parts.push_back(digest_counted_part(slice_of(run, window), experiment.command, own));
    parts.back().witness_complete &= known != windows.end();
  }
  if (!parts.front().succeeded() && parts.front().ending != Ending::interrupted) {
    share_out_failure(parts, finished);
  }
  return parts;
}

}  // namespace

Sample measure_run(const Run& run, const std::vector<std::string>& command,
                   const ProfilerWindow& window) {
  const auto& measured = run.supervision.measured;
  const Coverage coverage = coverage_of(run, command, window);
  return measured ? digest_counted_part(slice_of(run, *measured), command, coverage)
                  : digest_counted_part(run, command, coverage);
}

Sample measure_stored_run(const std::filesystem::path& experiment_folder,
                          const Experiment& experiment, const RunEntry& entry) {
  if (experiment.ranks.exist()) {
    return digest_launched_run(experiment_folder, experiment, entry);
  }
  const std::filesystem::path folder = run_folder(experiment_folder, entry);
  const Run run = read_run(folder);
  const ProfilerWindow profiler_window =
      entry.arm.profiler ? experiment.profilers.at(*entry.arm.profiler).window : ProfilerWindow{};
  Sample digest = measure_run(run, experiment.command, profiler_window);
  digest.arm = entry.arm;
  digest.round = entry.round;
  for (const auto& values : read_metrics(folder, experiment.parameters.metrics)) {
    digest.metrics.push_back(values.empty() ? std::nullopt : std::optional(median(values)));
  }
  if (const auto& measured = run.supervision.measured; measured && !experiment.hooks.load.empty()) {
    digest.load_ns = static_cast<double>(measured->end - measured->begin);
  }
  if (!experiment.parts.empty()) {
    digest.parts =
        digest_parts(run, experiment, coverage_of(run, experiment.command, profiler_window),
                     read_named_windows(folder / parts_file_name));
  }
  return digest;
}

std::vector<Sample> samples_of_part(std::span<const Sample> runs, std::size_t part) {
  std::vector<Sample> digests;
  for (const Sample& run : runs) {
    digests.push_back(run.parts.at(part));
    digests.back().arm = run.arm;
    digests.back().round = run.round;
    digests.back().metrics = run.metrics;
  }
  return digests;
}

}  // namespace cuperturb
