#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/append.hpp"
#include "tool/cli/experiment_options.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/commands/commands.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/presets.hpp"
#include "tool/machine/driver_probe.hpp"
#include "tool/machine/installation.hpp"
#include "tool/suite/catalog.hpp"
#include "tool/suite/suite_runner.hpp"

namespace cuperturb {
namespace {

// A fixed number keeps the suite's length predictable: some workload is always noisy.
constexpr int suite_rounds = 7;
constexpr int quick_rounds = 5;

Syntax suite_syntax() {
  return {"suite",
          "",
          "Runs the bundled workloads, and your own commands, under each profiler, and prints a\n"
          "table of workload against profiler.",
          {{"profiler,p", "PROFILER",
            "as for 'run'; may be repeated (the cupti presets, launch-blocking, and nsys if it is "
            "found)",
            true},
           output_option(),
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
  Arguments workloads = line.has("quick") ? quick_workloads() : Arguments{};
  const bool picks = line.has("quick") || line.has("workload");
  for (const std::string& name : picks ? line.all("workload") : Arguments{"all"}) {
    if (name == "all") {
      append(workloads, default_workloads(list_workloads()));
    } else if (name != "none") {
      workloads.push_back(name);
    }
  }
  if (workloads.empty() && !line.has("command")) {
    throw InputError("the suite is empty; pick a --workload or add a --command");
  }
  return workloads;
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

}  // namespace

ExitStatus suite_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(suite_syntax(), arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Format format = requested_format(*line);
  const Gate gate = requested_gate(*line);
  if (line->has("list")) {
    print_workloads(format);
    return ExitStatus::finished;
  }
  installation::require_witness();
  Experiment pattern;
  pattern.parameters =
      requested_parameters(*line, line->has("quick") ? quick_rounds : suite_rounds);
  pattern.profilers = requested_profilers(*line, profilers_present());
  const Arguments workloads = requested_workloads(*line);
  SuitePlan plan = plan_suite(workloads, line->all("command"), pattern);
  if (const std::string problem = workloads.empty() ? "" : probe_driver().problem;
      !problem.empty()) {
    throw InputError("the bundled workloads need a GPU, and " + problem);
  }

  const std::filesystem::path folder = claim_output_folder(requested_output(*line));
  const SuiteOutcome outcome = run_suite(std::move(plan), folder);
  const Report report = analyze(folder);
  print_report(report, format, line->has("details"));
  if (outcome == SuiteOutcome::some_failed) {
    throw InputError(
        "a workload failed without a profiler, or a profiler never started it; see the warnings");
  }
  return outcome == SuiteOutcome::interrupted ? ExitStatus::interrupted : gate.status_for(report);
}

}  // namespace cuperturb
