#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/model/small_result.hpp"
#include "analysis/report/report.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/experiment_options.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/machine/driver_probe.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/suite/catalog.hpp"
#include "tool/suite/fleet/node_name.hpp"
#include "tool/suite/fleet/node_suite.hpp"
#include "tool/suite/suite_runner.hpp"

namespace cuperturb {
namespace {

// A fixed number keeps the suite's length predictable: some workload is always noisy.
constexpr int suite_rounds = 7;
constexpr int quick_rounds = 5;

struct SuiteOutput {
  Format format;
  Gate gate;
};

Syntax suite_syntax() {
  return {"suite",
          "",
          "Runs the bundled workloads, and your own commands, under each profiler, and prints a\n"
          "table of workload against profiler.",
          {{"profiler,p", "PROFILER",
            "as for 'run'; may be repeated (the cupti presets, launch-blocking, and nsys if it is "
            "found and --quick is not given; with --quick and --driver, cupti)",
            true},
           driver_option(),
           policy_option(),
           {"output,o", "DIR",
            "a new or empty folder for the result (cuperturb-out/DATE). With %h for the node's "
            "name, as in 'srun cuperturb suite -o before/%h', each node leaves a small result and "
            "goes on where it stopped"},
           {"device", "N|all",
            "use only this GPU of those that are visible, or each in turn with a small result for "
            "each"},
           {"scratch", "DIR", "for the traces of small results (SLURM_TMPDIR, TMPDIR or /tmp)"},
           {"list", nullptr, "name the bundled workloads and stop"},
           {"workload,w", "'NAME [OPTION]...'",
            "run only these bundled workloads; 'all' and 'none' are names too", true},
           {"quick", nullptr, fmt::format("run only {}", fmt::join(quick_workloads(), ", "))},
           {"command,c", "NAME=COMMAND", "add a program of your own; may be repeated", true},
           {"runs", "N",
            fmt::format("run exactly N rounds ({}; with --quick, {})", suite_rounds, quick_rounds)},
           {"max-runs", "N", "stop when sure, or after N rounds"},
           seed_option(),
           threshold_option(),
           timeout_option(),
           details_option(),
           format_option(),
           fail_on_option()}};
}

Arguments requested_workloads(const CommandLine& line) {
  const bool has_none = std::ranges::count(line.all("workload"), "none") > 0;
  Arguments workloads = line.has("quick") && !has_none ? quick_workloads() : Arguments{};
  const Arguments for_drivers =
      !workloads.empty() && line.has("driver") ? workloads_for_drivers() : Arguments{};
  append(workloads, for_drivers);
  const bool picks = line.has("quick") || line.has("workload");
  for (const std::string& name : picks ? line.all("workload") : Arguments{"all"}) {
    if (name == "all") {
      append(workloads, default_workloads(list_workloads()));
    } else if (name != "none" && std::ranges::count(for_drivers, name) == 0) {
      workloads.push_back(name);
    }
  }
  if (line.has("driver") && std::ranges::count(workloads, call_workload) == 0) {
    std::ranges::replace(workloads, "api-latency", call_workload);
  }
  if (workloads.empty() && !line.has("command")) {
    throw InputError("the suite is empty; pick a --workload or add a --command");
  }
  return workloads;
}

Arguments usual_profilers(const CommandLine& line) {
  if (!line.has("quick")) {
    return suite_profilers(Preset::InSuite::full);
  }
  return line.has("driver") ? Arguments{default_profiler} : suite_profilers(Preset::InSuite::quick);
}

void print_workloads(Format format) {
  std::vector<WorkloadListing> listings;
  const Arguments quick = quick_workloads();
  for (const ListedWorkload& workload : list_workloads()) {
    listings.push_back({workload.name, workload.description,
                        std::find(quick.begin(), quick.end(), workload.name) != quick.end()});
  }
  fmt::print("{}", format == Format::json ? render_json(listings) : render_text(listings));
}

std::vector<ChosenDevice> requested_devices(const CommandLine& line) {
  const auto device = line.text("device");
  if (!device || *device == "all") {
    return device ? all_devices() : std::vector<ChosenDevice>{};
  }
  if (device->find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(
        fmt::format("--device takes the number of one GPU or 'all', not '{}'", *device));
  }
  constexpr std::uint64_t last_device = 1023;
  return {device_numbered(line.whole_number("device", 0, last_device).value())};
}

bool wants_small_results(const CommandLine& line) {
  const auto output = requested_output(line);
  const bool is_small = line.text("device") == "all" || (output && has_node_placeholder(*output));
  if (!is_small && line.has("scratch")) {
    throw InputError("--scratch is for small results: put %h in the folder of -o");
  }
  if (line.text("scratch") == "") {
    throw InputError("--scratch needs the name of a folder");
  }
  if (is_small && line.has("details")) {
    throw InputError("a small result has no details; give its traces to 'cuperturb report'");
  }
  if (line.text("device") == "all" && line.has("format")) {
    throw InputError(
        "--format prints one result, and --device all makes several; give each to "
        "'cuperturb report'");
  }
  return is_small;
}

ExitStatus run_in_full(const CommandLine& line, SuitePlan plan, bool needs_a_gpu,
                       const SuiteOutput& output) {
  for (const ChosenDevice& device : requested_devices(line)) {
    use_only(device);
  }
  if (const std::string problem = needs_a_gpu ? probe_driver().problem : ""; !problem.empty()) {
    throw InputError((line.has("device")
                          ? fmt::format("device {} cannot be used: ", *line.text("device"))
                          : "the bundled workloads need a GPU, and ") +
                     problem);
  }
  add_drivers(plan);
  const std::filesystem::path folder = claim_output_folder(requested_output(line));
  const SuiteOutcome outcome = run_suite(std::move(plan), folder);
  const auto& [format, gate] = output;
  const Report report = analyze(folder, analysis_after_runs(line));
  print_report(report, format, line.has("details"), gate);
  if (outcome == SuiteOutcome::some_failed) {
    throw InputError(
        "a workload failed without a profiler, or a profiler never started it; see the warnings");
  }
  return outcome == SuiteOutcome::interrupted ? ExitStatus::interrupted : gate.status_for(report);
}

std::vector<NodeTask> node_tasks(const CommandLine& line, bool needs_a_gpu) {
  const std::vector<ChosenDevice> devices = requested_devices(line);
  const auto output = requested_output(line);
  NodeTask task{output ? folder_of_this_node(*output) : claim_output_folder(std::nullopt),
                std::nullopt, line.text("scratch"), needs_a_gpu};
  if (task.scratch) {
    task.scratch = folder_of_this_node(*task.scratch);
  }
  std::vector<NodeTask> tasks(std::max<std::size_t>(devices.size(), 1), task);
  for (std::size_t index = 0; index < devices.size(); ++index) {
    tasks[index].folder /= devices[index].name;
    tasks[index].device = devices[index];
  }
  return tasks;
}

/// mpirun ends all tasks when one fails, so a bad node fails only where a gate is asked for. A
/// thousand tables would help nobody either, so a report too is printed only on request.
ExitStatus run_on_node(const CommandLine& line, const SuitePlan& plan, bool needs_a_gpu,
                       const SuiteOutput& output) {
  const auto& [format, gate] = output;
  std::set<ExitStatus> statuses;
  for (const NodeTask& task : node_tasks(line, needs_a_gpu)) {
    const SuiteOutcome outcome = run_node_suite(plan, task);
    if (outcome == SuiteOutcome::interrupted) {
      return ExitStatus::interrupted;
    }
    if (line.has("format") || gate.is_set()) {
      const Report report = analyze(task.folder, analysis_after_runs(line));
      if (line.has("format")) {
        print_report(report, format, false, gate);
      }
      statuses.insert(gate.is_set() && outcome == SuiteOutcome::some_failed
                          ? ExitStatus::bad_input
                          : gate.status_for(report));
    }
  }
  for (const ExitStatus status :
       {ExitStatus::bad_input, ExitStatus::gated_found, ExitStatus::gated_inconclusive}) {
    if (statuses.contains(status)) {
      return status;
    }
  }
  return ExitStatus::finished;
}

}  // namespace

ExitStatus suite_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(suite_syntax(), arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  if (line->has("list")) {
    print_workloads(requested_listing_format(*line, "--list"));
    return ExitStatus::finished;
  }
  const bool is_small = wants_small_results(*line);
  const SuiteOutput output{requested_format(*line), requested_gate(*line)};
  installation::require_witness();
  Experiment pattern;
  const int rounds = line->has("quick") ? quick_rounds : suite_rounds;
  pattern.parameters =
      requested_parameters(*line, line->has("driver") ? std::nullopt : std::optional(rounds));
  plan_for_a_trial(*line, pattern.parameters);
  pattern.profilers = requested_profilers(*line, usual_profilers(*line));
  const Arguments workloads = requested_workloads(*line);
  SuitePlan plan = plan_suite(workloads, line->all("command"), pattern);
  plan.driver_folders = line->all("driver");
  const bool needs_a_gpu = !workloads.empty() || line->has("device");
  return is_small ? run_on_node(*line, plan, needs_a_gpu, output)
                  : run_in_full(*line, std::move(plan), needs_a_gpu, output);
}

}  // namespace cuperturb
