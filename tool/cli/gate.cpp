#include "tool/cli/gate.hpp"

#include <fmt/core.h>

#include <sstream>

#include "cuperturb/error.hpp"

namespace cuperturb {

void Gate::add(const std::string& list) {
  std::istringstream names(list + ",");
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (name == "any") {
      any_ = true;
    } else if (const auto kind = finding_kind_named(name)) {
      named_.insert(*kind);
    } else {
      std::string known = "any";
      for (const FindingKind each : all_finding_kinds()) {
        known += fmt::format(", {}", name_of(each));
      }
      throw InputError(fmt::format("--fail-on knows no kind '{}'; it takes {}", name, known));
    }
  }
}

ExitStatus Gate::status_for(const Report& report) const {
  // A single trace has no findings, so it cannot pass a gate.
  bool undecided = is_set() && report.findings.empty();
  for (const Finding& finding : report.findings) {
    const bool named = named_.contains(finding.kind);
    if (!named && (!any_ || finding.kind == FindingKind::speedup)) {
      continue;
    }
    if (finding.status == Status::found) {
      return ExitStatus::gated_found;
    }
    // Launch cost is so noisy that it would trip most gates.
    undecided |= finding.status == Status::inconclusive &&
                 (named || finding.kind != FindingKind::launch_overhead);
  }
  return undecided ? ExitStatus::gated_inconclusive : ExitStatus::finished;
}

}  // namespace cuperturb
