#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/report/phrases.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/experiment.hpp"
#include "cuperturb/environment.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/injection.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/run_folder.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

constexpr std::array recording_modes{environment::mode::api, environment::mode::kernels,
                                     environment::mode::graphs, environment::mode::serial};

Syntax record_syntax() {
  return {"record",
          "-- COMMAND...",
          "Runs COMMAND once under the recorder, keeps its GPU timeline and sums it up.",
          {output_option(),
           {"mode", "MODE", fmt::format("{} (api)", fmt::join(recording_modes, ", "))},
           {"timeout", "S", "stop the program after S seconds"},
           details_option(),
           format_option()},
          true};
}

std::string requested_mode(const CommandLine& line) {
  std::string mode = line.text("mode").value_or(environment::mode::api);
  if (std::find(recording_modes.begin(), recording_modes.end(), mode) == recording_modes.end()) {
    throw InputError(
        fmt::format("unknown mode '{}'; the modes are {}", mode, fmt::join(recording_modes, ", ")));
  }
  return mode;
}

}  // namespace

ExitStatus record_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(record_syntax(), arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Format format = requested_format(*line);
  const std::string mode = requested_mode(*line);
  const auto seconds = line->positive_number("timeout");
  const std::string& program = line->operands().front();
  require_executable(program, "program");
  installation::require_recorder();
  const Injector injector;
  const auto warning = container_warning(line->operands());
  if (warning) {
    fmt::print(stderr, "cuperturb: {}\n", printable(text_of(warning)));
  }
  const std::filesystem::path folder = claim_output_folder(requested_output(*line));

  Launch launch = Injector::plain_launch(line->operands(), folder);
  launch.stdout_to_stderr = format != Format::text;
  injector.add_witness(launch);
  Injector::add_recorder(launch, mode);
  SignalWatch signals;
  const Supervision run = supervise(
      launch, seconds ? std::optional(static_cast<Nanoseconds>(*seconds * second)) : std::nullopt,
      signals);
  store_run(folder, run);

  if (!run.succeeded() && run.ending != Ending::interrupted) {
    throw InputError(fmt::format("'{}' {}; what was recorded is in {}", program,
                                 ending_text(run.ending, run.code), folder.string()));
  }
  Report report = analyze(folder, {.views = views_for(format)});
  if (warning) {
    report.warnings.push_back(text_of(warning));
  }
  print_report(report, format, line->has("details"));
  return run.succeeded() ? ExitStatus::finished : ExitStatus::interrupted;
}

}  // namespace cuperturb
