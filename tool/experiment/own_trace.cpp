#include "tool/experiment/own_trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/measure/profile_pairing.hpp"
#include "analysis/read/native/kept_profile.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/readers.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/written_files.hpp"
#include "tool/profilers/nsys_export.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

using Tied = std::map<const ProcessTrace*, ProcessTrace>;

/// Process ids are not relied on: a profile may give a rank or a device in their place.
bool tie_process(Tied& tied, ImportedProcess& process, const std::string& format,
                 std::vector<const ProcessTrace*> witnesses) {
  std::ranges::stable_partition(witnesses, [&](auto* each) { return each->pid == process.pid; });
  const Trace profile = Trace::of_tracer(process.timeline);
  for (const ProcessTrace* witness : witnesses) {
    if (auto window = tie_to_witness(*witness, profile)) {
      window->notices = {{format::NoticeCode::attached, format}};
      if (const auto [known, is_new] = tied.try_emplace(witness, *window); !is_new) {
        add_tied_window(known->second, *window);
      }
      return true;
    }
  }
  return false;
}

/// Throws InputError if it holds nothing of these processes.
void tie_file(Tied& tied, const fs::path& file, const std::vector<const ProcessTrace*>& witnesses) {
  const std::string name = file.filename();
  ImportedTrace trace =
      read_trace_file({.origin = name, .path = file, .exporter = export_with_nsys}, true);
  bool is_used = false;
  for (ImportedProcess& process : trace.processes) {
    is_used |= !trace.is_incomplete && tie_process(tied, process, trace.format, witnesses);
  }
  if (!is_used) {
    throw InputError(name + (trace.is_incomplete
                                 ? " is incomplete"
                                 : " does not fit the times of the calls that the witness saw"));
  }
}

}  // namespace

std::vector<std::string> keep_own_traces(const Experiment& experiment, const Arm& arm,
                                         const Supervision& run, const fs::path& folder) {
  // The suite's workloads are too many and too quick to wait for an export after each.
  if (arm.role != Role::profiled || !run.succeeded() || !experiment.parts.empty()) {
    return {};
  }
  const Profiler& profiler = experiment.profilers.at(arm.profiler.value());
  if (!profiler.recorder_mode.empty() || profiler.does_nothing()) {
    return {};
  }
  const TraceFolder content = read_trace_folder(folder);
  std::vector<const ProcessTrace*> witnesses;
  bool has_cupti_client = false;
  for (const ProcessTrace& trace : content.traces) {
    if (trace.source != format::Source::witness) {
      return {};
    }
    if (std::ranges::any_of(trace.timeline.calls, is_launch)) {
      witnesses.push_back(&trace);
      has_cupti_client |= !trace.cupti_sessions.empty();
    }
  }
  Tied tied;
  std::vector<std::string> problems;
  for (const fs::path& file : witnesses.empty()
                                  ? std::vector<fs::path>{}
                                  : traces_written(run, profiler, experiment.command, folder)) {
    std::error_code unknown;
    const bool is_ours = fs::equivalent(file.parent_path(), folder, unknown);
    // Exporting takes seconds, and other ranks and experiments have reports of their own.
    if (file.extension() == ".nsys-rep" ? !is_ours : !has_cupti_client) {
      continue;
    }
    try {
      tie_file(tied, file, witnesses);
    } catch (const NotATrace&) {
    } catch (const InputError& problem) {
      if (is_ours) {
        problems.emplace_back(problem.what());
      }
    }
  }
  for (const auto& [witness, trace] : tied) {
    save_file(folder / fmt::format("profiler-{}{}", witness->pid, format::file_extension),
              kept_profile_bytes(trace));
  }
  return problems;
}

}  // namespace cuperturb
