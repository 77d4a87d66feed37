#include "tool/cli/shared_options.hpp"
#include "tool/commands/commands.hpp"

namespace cuperturb {

ExitStatus report_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(
      {"report",
       "PATH",
       "Reports on an experiment's folder, a trace, or a folder of traces. It needs no GPU.",
       {threshold_option(), metric_option(), format_option(), fail_on_option()}},
      arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  if (line->operands().size() != 1) {
    throw InputError("'report' takes one path: an experiment's folder or a trace");
  }
  const Format format = requested_format(*line);
  const Gate gate = requested_gate(*line);
  const Report report = analyze(line->operands().front(), requested_analysis(*line));
  print_report(report, format);
  return gate.status_for(report);
}

}  // namespace cuperturb
