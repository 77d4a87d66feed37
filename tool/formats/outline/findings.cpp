#include "tool/formats/outline/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"

namespace cuperturb::outline {
namespace {

std::string cost_text(const Finding& finding, Findings all) {
  if (!finding.program_cost || is_about_speed(finding.kind)) {
    return "";
  }
  // These count only the time that is certain to be lost overlap.
  const bool is_lower_bound =
      finding.kind == FindingKind::serialization || finding.kind == FindingKind::overlap_loss;
  // A second estimate of the program's time would read as a rival to the slowdown's.
  const auto slowdown = std::ranges::find(all, FindingKind::slowdown, &Finding::kind);
  // What follows a window is no part of the slowdown in it.
  if (finding.kind != FindingKind::residual && slowdown != all.end() &&
      slowdown->status == Status::found && slowdown->program_cost > 0) {
    const double share = *finding.program_cost / slowdown->program_cost.value_or(1);
    return share > 0.995 ? " It accounts for all of the slowdown."
                         : fmt::format(" It accounts for {}{} of the slowdown.",
                                       is_lower_bound ? "at least " : "", share_text(share));
  }
  return fmt::format(" Program time {}{}.", is_lower_bound ? "at least " : "",
                     change_text(1 + *finding.program_cost));
}

void add_kinds(Prose& prose, const char* label, const std::vector<const Finding*>& findings,
               const std::string& after = "") {
  std::vector<std::string_view> names;
  names.reserve(findings.size());
  for (const Finding* finding : findings) {
    names.push_back(name_of(finding->kind));
  }
  if (!names.empty()) {
    prose.push_back({label, fmt::format("{}{}", fmt::join(names, ", "), after)});
  }
}

}  // namespace

bool is_about_speed(FindingKind kind) {
  return kind == FindingKind::slowdown || kind == FindingKind::speedup;
}

std::vector<const Finding*> with_status(Findings findings, Status status) {
  std::vector<const Finding*> chosen;
  for (const Finding& finding : findings) {
    if (finding.status == status) {
      chosen.push_back(&finding);
    }
  }
  return chosen;
}

bool rules_out(Findings findings, FindingKind kind) {
  return std::any_of(findings.begin(), findings.end(), [kind](const Finding& finding) {
    return finding.kind == kind && finding.status == Status::ruled_out;
  });
}

Status verdict_of(Findings findings) {
  for (const Status status : {Status::found, Status::inconclusive, Status::ruled_out}) {
    if (!std::ranges::all_of(with_status(findings, status), &Finding::is_harmless)) {
      return status;
    }
  }
  return Status::not_applicable;
}

std::string open_checks_text(Findings findings) {
  const std::size_t open = with_status(findings, Status::inconclusive).size();
  return open == 0 ? "."
                   : fmt::format("; {} {} inconclusive.", counted(open, "check"),
                                 open == 1 ? "is" : "are");
}

std::string speed_text(double ratio) {
  return ratio >= 2 ? change_text(ratio) + " as long"
                    : share_text(std::abs(ratio - 1)) + (ratio > 1 ? " slower" : " faster");
}

std::string unproven_change(Findings findings) {
  static constexpr double large = 1.1;
  const auto is_large = [](const Evidence& each) {
    return each.ratio > large || (each.ratio && each.ratio < 1 / large);
  };
  for (const Finding* finding : with_status(findings, Status::inconclusive)) {
    const std::vector<Evidence>& figures = finding->evidence;
    const auto step = std::ranges::find(figures, step_metric, &Evidence::metric);
    // With steps, the program's time comes before them only for the sake of its warm-up.
    const auto changed =
        std::find_if(step != figures.end() ? step : figures.begin(), figures.end(), is_large);
    if (is_about_speed(finding->kind) && changed != figures.end()) {
      return fmt::format("{} changed by {}",
                         changed == step ? "a step" : "\"" + changed->metric + "\"",
                         evidence_row(*changed).back());
    }
  }
  return "";
}

Section reasons_section(Findings findings, const std::string& title) {
  Prose prose;
  for (const Status status : {Status::ruled_out, Status::not_applicable}) {
    for (const Finding* finding : with_status(findings, status)) {
      prose.push_back({std::string(name_of(finding->kind)), finding->summary});
    }
  }
  return {.topic = Topic::breakdown,
          .title = prose.empty() ? "" : title,
          .blocks = {prose},
          .weight = Weight::detail};
}

std::vector<Evidence> telling_evidence(Findings findings) {
  std::vector<Evidence> rows;
  for (const Finding& finding : findings) {
    for (const Evidence& evidence : finding.evidence) {
      // Tallies of nothing would bury the rows that matter.
      const bool is_empty_tally = evidence.baseline == 0 && evidence.profiled == 0;
      const bool repeats_launch_cost = finding.kind == FindingKind::blocking_launch;
      const bool is_shown = std::any_of(rows.begin(), rows.end(), [&](const Evidence& row) {
        return row.metric == evidence.metric;
      });
      if (finding.status == Status::found ||
          (!is_empty_tally && !repeats_launch_cost && !is_shown)) {
        rows.push_back(evidence);
      }
    }
  }
  return rows;
}

Picture picture_of(Findings findings, const char* reference_title, const char* profiled_title) {
  for (const Finding& finding : findings) {
    if (finding.picture) {
      return {*finding.picture, reference_title, profiled_title};
    }
  }
  return {};
}

Prose found_passages(Findings findings) {
  Prose prose;
  std::vector<std::string> advice;
  for (const Finding* finding : with_status(findings, Status::found)) {
    prose.push_back({std::string(name_of(finding->kind)),
                     finding->summary + cost_text(*finding, findings) + where_text(finding->place) +
                         (finding->accepted ? " The policy accepts this." : "")});
    // Advice on the time alone adds nothing once a reason is known.
    const auto says_it = [finding](auto& known) { return known.ends_with(finding->advice); };
    if (!finding->advice.empty() && std::ranges::none_of(advice, says_it) &&
        (advice.empty() || !is_about_speed(finding->kind))) {
      advice.push_back(finding->advice);
    }
  }
  add_advice(prose, advice);
  return prose;
}

Prose other_checks(Findings findings) {
  Prose prose;
  // Checks that are inconclusive for the same reason share a passage.
  for (auto open = with_status(findings, Status::inconclusive); !open.empty();) {
    const Finding& first = *open.front();
    const auto others = std::stable_partition(
        open.begin(), open.end(), [&](auto* finding) { return finding->summary == first.summary; });
    add_kinds(prose, prose.empty() ? "Inconclusive" : "", {open.begin(), others},
              ". " + first.summary + (first.advice.empty() ? "" : " " + first.advice));
    open.erase(open.begin(), others);
  }
  add_kinds(prose, ruled_out_label, with_status(findings, Status::ruled_out));
  add_kinds(prose, not_applicable_label, with_status(findings, Status::not_applicable),
            " (--details says why)");
  return prose;
}

}  // namespace cuperturb::outline
