#include "tool/formats/gate.hpp"

#include <fmt/core.h>

#include <sstream>

#include <algorithm>
#include "analysis/model/lists.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

std::string gate_kinds_text(bool with_upgrade_kinds) {
  std::vector<FindingKind> kinds = all_finding_kinds();
  if (with_upgrade_kinds) {
    append(kinds, upgrade_finding_kinds());
  }
  std::string text = "any";
  for (const FindingKind kind : kinds) {
    text += fmt::format(", {}", name_of(kind));
  }
  return text;
}

void Gate::add(const std::string& list) {
  std::istringstream names(list + ",");
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (name == "any") {
      any_ = true;
    } else if (const auto kind = finding_kind_named(name)) {
      named_.insert(*kind);
    } else {
      throw InputError(
          fmt::format("--fail-on knows no kind '{}'; it takes {}", name, gate_kinds_text(true)));
    }
  }
}

std::string Gate::text() const {
  std::string list = any_ ? "any" : "";
  for (const FindingKind kind : named_) {
    list += fmt::format("{}{}", list.empty() ? "" : ",", name_of(kind));
  }
  return list;
}

ExitStatus Gate::status_for(const Report& report) const {
  // A single trace has no verdicts, so it cannot pass a gate.
  if (is_set() && (report.upgrade ? report.upgrade->changes.empty() : report.findings.empty())) {
    return ExitStatus::gated_inconclusive;
  }
  std::set<ExitStatus> statuses;
  if (report.upgrade) {
    for (const Change& change : report.upgrade->changes) {
      statuses.insert(status_for(change));
    }
  } else {
    for (const Finding& finding : report.findings) {
      statuses.insert(status_for(finding, report.traces.size() == 2));
    }
  }
  for (const ExitStatus status : {ExitStatus::gated_found, ExitStatus::gated_inconclusive}) {
    if (statuses.contains(status)) {
      return status;
    }
  }
  return ExitStatus::finished;
}

ExitStatus Gate::status_for(const Finding& finding, bool of_two_traces) const {
  const bool is_named = named_.contains(finding.kind);
  // Outside an upgrade nothing has that kind, and a gate that cannot fail would be a trap.
  const bool is_regression =
      named_.contains(FindingKind::regression) && finding.kind != FindingKind::speedup;
  if (!(covers(finding.kind) || is_regression) || finding.accepted ||
      (finding.is_harmless && !is_named)) {
    return ExitStatus::finished;
  }
  if (finding.lacks_gpu_work && is_named) {
    return ExitStatus::gated_inconclusive;
  }
  if (finding.status == Status::found) {
    return ExitStatus::gated_found;
  }
  // Launch cost is so noisy that it would trip most gates. Two traces can settle only structure.
  const FindingKind kind = finding.kind;
  const bool can_be_settled = of_two_traces ? kind == FindingKind::serialization ||
                                                  kind == FindingKind::overlap_loss ||
                                                  kind == FindingKind::blocking_launch
                                            : kind != FindingKind::launch_overhead;
  const bool is_open = finding.status == Status::inconclusive && (is_named || can_be_settled);
  return is_open ? ExitStatus::gated_inconclusive : ExitStatus::finished;
}

ExitStatus Gate::status_for(const Change& change) const {
  const auto kind = finding_kind_named(change.kind);
  if (change.accepted || change.is_harmless || !kind || !is_set()) {
    return ExitStatus::finished;
  }
  const bool is_covered = covers(*kind) || std::ranges::any_of(change.like, [this](auto& name) {
                            return covers(finding_kind_named(name).value());
                          });
  if (is_covered && change.is_harmful()) {
    return ExitStatus::gated_found;
  }
  // What did not run has not been checked for any other kind either.
  const bool hides_the_rest =
      change.is_harmful() && (kind == FindingKind::workload_failed || kind == FindingKind::missing);
  const bool is_open = change.status == Status::inconclusive && !change.is_noise &&
                       (is_covered || kind == FindingKind::missing);
  return hides_the_rest || is_open ? ExitStatus::gated_inconclusive : ExitStatus::finished;
}

bool Gate::covers(FindingKind kind) const {
  return named_.contains(kind) || (any_ && kind != FindingKind::speedup);
}

}  // namespace cuperturb
