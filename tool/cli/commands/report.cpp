#include "analysis/model/experiment.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/profilers/nsys_export.hpp"

namespace cuperturb {

ExitStatus report_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(
      {"report",
       "PATH",
       "Reports on a suite result, an experiment, a fleet of driver trials, a trace, or a folder\n"
       "of traces. It needs no GPU.",
       {{"workload,w", "NAME", "of a suite result: the full report on this workload"},
        {"rank", "N", "of an experiment under a launcher: the full report on this rank"},
        {"driver", "NAME|installed",
         "of a driver trial: the report on the profilers under this one"},
        policy_option(),
        threshold_option(),
        metric_option(),
        details_option(),
        format_option(),
        fail_on_option()}},
      arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  if (line->operands().size() != 1) {
    throw InputError("'report' takes one path: a suite result, an experiment's folder or a trace");
  }
  const Format format = requested_format(*line);
  const Gate gate = requested_gate(*line);
  AnalysisOptions options = requested_analysis(*line);
  options.export_nsys = export_with_nsys;
  options.driver = line->text("driver");
  options.policy = line->text("policy");
  options.workload = line->text("workload");
  if (const auto rank = line->whole_number("rank", 0, most_ranks)) {
    options.rank = static_cast<int>(*rank);
  }
  const Report report = analyze(line->operands().front(), options);
  print_report(report, format, line->has("details"), gate);
  return gate.status_for(report);
}

}  // namespace cuperturb
