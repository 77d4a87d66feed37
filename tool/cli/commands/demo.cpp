#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "analysis/report/wording.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/experiment_options.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/machine/driver_probe.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {
namespace {

constexpr const char* job_recording = "graph-decoding";
constexpr const char* legacy_workload = "copy-overlap";  // Also the name of its recording.

/// Each verdict with its figures, up to where the findings are told one by one, and any warning.
outline::Sections summary_of(const Report& report) {
  const auto tells_a_finding = [&report](const outline::Block& block) {
    const auto* prose = std::get_if<outline::Prose>(&block);
    return prose != nullptr && std::ranges::any_of(report.findings, [prose](const Finding& each) {
             return prose->front().label == name_of(each.kind);
           });
  };
  outline::Sections sections = outline::of(report);
  std::erase_if(sections, [](const outline::Section& section) {
    return !section.verdict && section.topic != outline::Topic::warnings;
  });
  for (outline::Section& section : sections) {
    section.blocks.erase(std::ranges::find_if(section.blocks, tells_a_finding),
                         section.blocks.end());
  }
  return sections;
}

void show_experiment(const char* title, const char* origin, const std::filesystem::path& folder) {
  const Report report = analyze(folder);
  const ExperimentSummary& experiment = report.experiment.value();
  fmt::print("=== {}. {} {} on {}\n=== cuperturb run -p {} -- {}\n\n", title, origin,
             printable(experiment.gpu), experiment.started.substr(0, experiment.started.find('T')),
             experiment.profilers.at(0).name, printable(command_text(experiment.command)));
  print_sections(summary_of(report));
  fmt::print("\n");
  std::fflush(stdout);
}

/// A copy, so that the commands which the demo offers have a short path and may write there.
void show_recording(const char* title, const std::filesystem::path& copy) {
  std::filesystem::copy(installation::recordings() / copy.filename(), copy,
                        std::filesystem::copy_options::recursive);
  show_experiment(title, "A recording, made on", copy);
}

StopReason run_legacy_profiler(const CommandLine& line, const std::filesystem::path& folder) {
  constexpr int rounds = 5;
  Experiment experiment;
  experiment.command = {installation::workload(legacy_workload)};
  experiment.parameters = requested_parameters(line, rounds);
  experiment.profilers = requested_profilers(line, {"legacy"});
  installation::require_witness();
  return run_experiment(experiment, claim_output_folder(folder));
}

std::string why_not_live() {
  if (!std::filesystem::exists(installation::recorder()) ||
      !std::filesystem::exists(installation::workload(legacy_workload))) {
    return "this cuperturb was built without the CUDA Toolkit";
  }
  return probe_driver().problem;
}

}  // namespace

ExitStatus demo_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(
      {"demo",
       "",
       "Shows the verdict on a recorded PyTorch job, then on a simulation of the old CUDA_PROFILE\n"
       "bug. That one runs live on a GPU, and is a recording elsewhere.",
       {output_option()}},
      arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const std::filesystem::path folder = claim_output_folder(requested_output(*line));
  show_recording("A PyTorch decoding job", folder / job_recording);

  const char* const title = "The old CUDA_PROFILE=1 bug";
  const std::filesystem::path legacy = folder / legacy_workload;
  if (const std::string obstacle = why_not_live(); !obstacle.empty()) {
    show_recording(title, legacy);
    fmt::print("{}", paragraph("", 0, "It was not run live, because " + obstacle + "."));
  } else if (run_legacy_profiler(*line, legacy) == StopReason::interrupted) {
    return ExitStatus::interrupted;
  } else {
    show_experiment(title, "Live, on", legacy);
  }
  fmt::print("The whole reports, with causes and advice:\n");
  for (const char* name : {job_recording, legacy_workload}) {
    fmt::print("  {}\n", printable(command_text({"cuperturb", "report", folder / name})));
  }
  return ExitStatus::finished;
}

}  // namespace cuperturb
