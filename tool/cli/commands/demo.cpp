#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "analysis/report/wording.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/machine/driver_probe.hpp"
#include "tool/machine/installation.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

struct Demo {
  const char* workload;  ///< Also the name of its recording.
  Arguments profilers;
};

std::array<Demo, 2> gpu_demos() {
  return {{{"concurrent-kernels", {"cupti-serial", "cupti"}}, {"copy-overlap", {"legacy"}}}};
}

Arguments run_arguments(const Arguments& profilers, const Arguments& command) {
  Arguments arguments;
  for (const std::string& profiler : profilers) {
    arguments.insert(arguments.end(), {"-p", profiler});
  }
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), command.begin(), command.end());
  return arguments;
}

void print_heading(const std::string& label, const Arguments& arguments) {
  fmt::print("\n=== {}\n=== cuperturb run {}\n\n", printable(label),
             printable(command_text(arguments)));
  std::fflush(stdout);
}

ExitStatus run_live(const Arguments& profilers, const Arguments& command,
                    const std::filesystem::path& folder) {
  Arguments arguments = run_arguments(profilers, command);
  arguments.insert(arguments.begin(), {"--max-runs", "10", "-o", folder});
  print_heading("Live", arguments);
  return run_command(arguments);
}

void show_recording(const Demo& demo) {
  const Report report = analyze(installation::recordings() / demo.workload);
  const ExperimentSummary& experiment = report.experiment.value();
  Arguments profilers;
  for (const ProfilerSummary& profiler : experiment.profilers) {
    profilers.push_back(profiler.name);
  }
  print_heading(fmt::format("A recording, made on {} on {}", experiment.gpu,
                            experiment.started.substr(0, experiment.started.find('T'))),
                run_arguments(profilers, experiment.command));
  print_report(report, Format::text);
}

std::string why_not_live() {
  if (!std::filesystem::exists(installation::recorder()) ||
      !std::filesystem::exists(installation::workload(gpu_demos().front().workload))) {
    return "this cuperturb was built without the CUDA Toolkit";
  }
  return probe_driver().problem;
}

}  // namespace

ExitStatus demo_command(const Arguments& arguments) {
  const auto line = CommandLine::parse({"demo",
                                        "",
                                        "Runs a few experiments on the bundled workloads. Without "
                                        "a GPU it reports on recordings of\n"
                                        "them, and runs only the experiment on CPU affinity.",
                                        {output_option()}},
                                       arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const std::filesystem::path folder = claim_output_folder(requested_output(*line));
  const std::string obstacle = why_not_live();
  if (!obstacle.empty()) {
    fmt::print(
        "{}",
        paragraph("", 0, "The GPU experiments below are recordings, because " + obstacle + "."));
  }
  for (const Demo& demo : gpu_demos()) {
    if (!obstacle.empty()) {
      show_recording(demo);
    } else if (run_live(demo.profilers, {installation::workload(demo.workload)},
                        folder / demo.workload) == ExitStatus::interrupted) {
      return ExitStatus::interrupted;
    }
  }
  return run_live({fmt::format("taskset -c {}", allowed_cpus(0).cpus().at(0))}, {"sleep", "0.2"},
                  folder / "affinity");
}

}  // namespace cuperturb
