#include "cuperturb/compare.hpp"

#include "tool/cli/commands/commands.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/profilers/nsys_export.hpp"

namespace cuperturb {

ExitStatus compare_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(
      {"compare",
       "BEFORE... AFTER",
       "Says what changed between two traces, experiments, suite results or fleets, as across a\n"
       "driver upgrade. Several BEFORE results show how much each figure drifts. It needs no GPU.",
       {policy_option(),
        {"nodes", "HOSTLIST",
         "of fleets: the upgraded nodes, such as gpu[01-04]; the others serve as controls"},
        threshold_option(),
        metric_option(),
        details_option(),
        format_option(),
        fail_on_option(/*with_upgrade_kinds=*/true)}},
      arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Arguments& paths = line->operands();
  if (paths.size() < 2) {
    throw InputError("'compare' takes two paths or more: BEFORE... AFTER");
  }
  const Format format = requested_format(*line);
  const Gate gate = requested_gate(*line);
  CompareOptions options{requested_analysis(*line), line->text("policy"), line->text("nodes")};
  options.analysis.export_nsys = export_with_nsys;
  const Report report = compare({paths.begin(), paths.end() - 1}, paths.back(), options);
  print_report(report, format, line->has("details"), gate);
  return gate.status_for(report);
}

}  // namespace cuperturb
