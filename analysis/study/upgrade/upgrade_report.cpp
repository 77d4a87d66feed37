#include "analysis/study/upgrade/upgrade_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "analysis/model/append.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/upgrade/judgement.hpp"
#include "analysis/study/upgrade/setting_changes.hpp"

namespace cuperturb {
namespace {

/// Points are named CURVE_PARAMETER, such as "threads_16".
std::vector<Curve> curves_among(const std::vector<Judged>& changes) {
  std::map<std::pair<std::string, std::string>, std::vector<Curve::Point>> points;
  for (const Judged& judged : changes) {
    const Change& change = judged.change;
    const std::size_t cut = change.subject.rfind('_');
    int parameter = 0;
    if (judged.figure && judged.figure->measure == Measure::curve_point &&
        cut != std::string::npos &&
        std::from_chars(&change.subject[cut + 1], change.subject.data() + change.subject.size(),
                        parameter)
                .ec == std::errc{}) {
      points[{change.workload, change.subject.substr(0, cut)}].push_back(
          {parameter, *change.evidence->baseline, *change.evidence->profiled, change.direction});
    }
  }
  std::vector<Curve> curves;
  for (auto& [key, curve] : points) {
    std::ranges::sort(curve, {}, &Curve::Point::parameter);
    curves.push_back({key.first, key.second, std::move(curve)});
  }
  return curves;
}

/// What trips a gate outweighs what is accepted, which outweighs noise.
int weight_in_a_finding(const Change& change) {
  if (fails_a_gate(change) || leaves_a_gate_open(change)) {
    return change.is_harmful() ? 4 : 3;
  }
  return change.accepted ? 2 : change.status == Status::inconclusive ? 1 : 0;
}

/// The weightiest change speaks for the finding.
void add_to_finding(Finding& finding, int& weight, const Change& change) {
  if (const int own = weight_in_a_finding(change); own > weight) {
    weight = own;
    finding.status = change.status;
    finding.summary = change.summary;
    finding.advice = change.advice;
    finding.needs_more_rounds = change.is_noise;
    finding.accepted = change.accepted.has_value();
  }
  if (change.evidence && change.is_harmful()) {
    finding.evidence.push_back(*change.evidence);
  }
}

const char* summary_of_no_change(FindingKind kind) {
  switch (kind) {
    case FindingKind::regression:
      return "No figure is worse beyond its threshold and allowance.";
    case FindingKind::workload_failed:
      return "It does not fail.";
    case FindingKind::missing:
      return "Nothing is missing.";
    default:
      return "It is neither new nor worse.";
  }
}

std::vector<Finding> findings_among(const std::vector<Change>& changes, const CheckedCells& cells) {
  std::map<std::tuple<std::string, std::string, FindingKind>, std::pair<Finding, int>> findings;
  const auto finding_for = [&](const std::string& workload, const std::string& profiler,
                               FindingKind kind) -> auto& {
    const Finding unchanged{.kind = kind,
                            .status = Status::ruled_out,
                            .summary = summary_of_no_change(kind),
                            .profiler = profiler,
                            .workload = workload};
    return findings.try_emplace({workload, profiler, kind}, unchanged, 0).first->second;
  };
  for (const auto& [workload, profiler] : cells) {
    for (const FindingKind kind :
         profiler.empty() ? upgrade_finding_kinds() : all_finding_kinds()) {
      if (kind != FindingKind::speedup) {
        finding_for(workload, profiler, kind);
      }
    }
  }
  for (const Change& change : changes) {
    auto& [finding, weight] =
        finding_for(change.workload, change.profiler, finding_kind_named(change.kind).value());
    add_to_finding(finding, weight, change);
  }
  std::vector<Finding> all;
  all.reserve(findings.size());
  for (auto& entry : findings) {
    all.push_back(std::move(entry.second.first));
  }
  return all;
}

std::string lead_change_text(const Change& change) {
  std::vector<std::string> places{change.node, change.workload, change.profiler};
  std::erase(places, "");
  return places.empty() ? change.summary
                        : fmt::format("{}: {}", fmt::join(places, ", "), change.summary);
}

std::string verdict_on(const std::vector<Change>& changes) {
  const auto count = [&changes](auto test) { return std::ranges::count_if(changes, test); };
  if (const auto failing = count(fails_a_gate); failing > 0) {
    const Change& first = *std::ranges::find_if(changes, fails_a_gate);
    const auto following = count([&first](const Change& change) {
      return fails_a_gate(change) && change.follows == first.subject && &change != &first;
    });
    const auto others = failing - 1 - following;
    return "AFTER is worse. " + lead_change_text(first) +
           (following > 0 ? fmt::format(" It brings {} with it.", counted(following, "more change"))
                          : "") +
           (others > 0 ? fmt::format(" See also {} for the worse.", counted(others, "other change"))
                       : "");
  }
  if (const auto open = count(leaves_a_gate_open); open > 0) {
    return fmt::format("Nothing is shown to be worse, but evidence is lacking for {}. {}",
                       counted(open, "check"),
                       lead_change_text(*std::ranges::find_if(changes, leaves_a_gate_open)));
  }
  const auto accepted = count([](const Change& change) { return change.accepted.has_value(); });
  const auto improved = count(
      [](const Change& change) { return change.status == Status::found && !change.is_harmful(); });
  return fmt::format(
      "Nothing is worse beyond its threshold and the allowance for drift{}.{}",
      accepted > 0 ? ", apart from " + counted(accepted, "accepted change") : "",
      improved > 0 ? fmt::format(" See {} for the better.", counted(improved, "change")) : "");
}

void add_warnings_of_runs(Report& report, const SmallResult& before, const SmallResult& after) {
  for (const std::string& warning : before.warnings) {
    const bool is_shared = std::ranges::count(after.warnings, warning) > 0;
    report.warnings.push_back((is_shared ? "BEFORE and AFTER: " : "BEFORE: ") + warning);
  }
  for (const std::string& warning : after.warnings) {
    if (std::ranges::count(before.warnings, warning) == 0) {
      report.warnings.push_back("AFTER: " + warning);
    }
  }
}

}  // namespace

Report compare_results(std::span<const SmallResult> before, const SmallResult& after,
                       Policy& policy) {
  const Pairing pairing = pair_results(before, after);
  std::vector<Judged> changes = judge_pairing(pairing, {policy, pairing.comparisons()});
  Report report;
  report.warnings = pairing.warnings;
  add_warnings_of_runs(report, before.back(), after);
  UpgradeSummary& upgrade = report.upgrade.emplace();
  upgrade.before_setting = before.back().setting;
  upgrade.after_setting = after.setting;
  upgrade.setting_differences = pairing.differences;
  upgrade.curves = curves_among(changes);
  upgrade.changes = in_order(std::move(changes));
  sum_up(report, pairing.cells, policy);
  return report;
}

void sum_up(Report& report, const CheckedCells& cells, const Policy& policy) {
  UpgradeSummary& upgrade = report.upgrade.value();
  upgrade.threshold_percent = std::round(policy.general_threshold() * 1e8) / 1e6;
  upgrade.verdict = verdict_on(upgrade.changes);
  report.findings = findings_among(upgrade.changes, cells);
  append(report.warnings, policy.warnings());
}

}  // namespace cuperturb
