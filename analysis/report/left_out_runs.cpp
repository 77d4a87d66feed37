#include "analysis/report/left_out_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/model/names.hpp"

namespace cuperturb {
namespace {

bool leans_on_explaining_runs(FindingKind kind) {
  return kind == FindingKind::serialization || kind == FindingKind::overlap_loss ||
         kind == FindingKind::blocking_launch || kind == FindingKind::starvation ||
         kind == FindingKind::kernel_time;
}

}  // namespace

void explain_left_out_runs(const Experiment& experiment, Report& report) {
  const std::set<Role>& roles = experiment.left_out;
  if (roles.empty()) {
    return;
  }
  std::vector<std::string> runs;
  runs.reserve(roles.size());
  for (const Role role : roles) {
    runs.emplace_back(role == Role::warmup ? "warm-up" : role_names.of(role));
  }
  std::string warning =
      fmt::format("A run took over {:g} s, so --quick left out these runs: {}.",
                  experiment.parameters.slow_run_seconds.value_or(0), fmt::join(runs, ", "));
  if (roles.contains(Role::warmup)) {
    warning += " The baseline ran first, and may have met cold caches.";
  }
  const char* const remedy = "Raise --slow-run, or leave out --quick.";
  std::vector<std::string_view> open;
  for (Finding& finding : report.findings) {
    if ((roles.contains(Role::reference) || roles.contains(Role::canary)) &&
        finding.status == Status::inconclusive && leans_on_explaining_runs(finding.kind)) {
      if (finding.summary.find("no reference timeline") != std::string::npos ||
          finding.summary.find("slow rather than blocked") != std::string::npos) {
        finding.advice = remedy;
      }
      if (std::find(open.begin(), open.end(), name_of(finding.kind)) == open.end()) {
        open.push_back(name_of(finding.kind));
      }
    }
  }
  if (!open.empty()) {
    warning +=
        fmt::format(" These checks need them, and are inconclusive: {}.", fmt::join(open, ", "));
  }
  if (roles.contains(Role::reference)) {
    warning += " Causes on the GPU were not looked for.";
  }
  report.warnings.push_back(warning + " " + remedy);
}

}  // namespace cuperturb
