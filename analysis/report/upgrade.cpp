// Puts the changes of one machine, or of a fleet, into words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/model/lists.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/traces.hpp"

namespace cuperturb {
namespace {

/// A user who gates on `slowdown` means the program's own too.
std::vector<FindingKind> kinds_like(const JudgedChange& change) {
  using enum FindingKind;
  if (change.finding != regression) {
    return {};
  }
  std::vector kinds{slowdown};
  if (change.measures(Measure::kernel) || change.measures(Measure::curve_point)) {
    kinds.push_back(kernel_time);
  } else if (change.measures(Measure::overlap)) {
    append(kinds, {serialization, overlap_loss});
  } else if (change.measures(Measure::launch_cost) ||
             (change.is_call() && change.subject.find("Launch") != std::string::npos)) {
    kinds.push_back(launch_overhead);
  } else if (change.is_root && change.root == CauseKind::launch_blocking) {
    kinds.push_back(blocking_launch);
  }
  return kinds;
}

void put_into_words(JudgedChange& change) {
  change.like =
      transformed(kinds_like(change), [](auto kind) { return std::string(name_of(kind)); });
  change.kind = name_of(change.finding);
  change.summary = fmt::format("{}", fmt::join(texts_of(change.sentences), " "));
  change.advice = text_of(change.remedy);
  change.allowance_source = text_of(change.allowance_origin);
  if (change.follows_another()) {
    change.follows = change.root ? name_of(*change.root) : change.subject;
  }
}

const char* summary_of_no_change(FindingKind kind) {
  return kind == FindingKind::regression
             ? "No figure is worse beyond its threshold and the drift that was measured."
         : kind == FindingKind::workload_failed ? "It does not fail."
         : kind == FindingKind::missing         ? "Nothing is missing."
                                                : "It is neither new nor worse.";
}

/// One for each workload, profiler and kind. The gravest of its changes speaks for it.
std::vector<Finding> findings_across(const UpgradeStudy& study) {
  std::map<std::tuple<std::string, std::string, FindingKind>, std::vector<const JudgedChange*>> all;
  for (const auto& [workload, profiler] : study.cells) {
    for (const auto kind : profiler.empty() ? upgrade_finding_kinds() : all_finding_kinds()) {
      if (kind != FindingKind::speedup) {
        all.try_emplace({workload, profiler, kind});
      }
    }
  }
  for (const JudgedChange& change : study.changes) {
    all[{change.workload, change.profiler, change.finding}].push_back(&change);
  }
  std::vector<Finding> findings;
  for (const auto& [key, changes] : all) {
    const auto& [workload, profiler, kind] = key;
    Finding finding{.kind = kind,
                    .status = Status::ruled_out,
                    .summary = summary_of_no_change(kind),
                    .profiler = profiler,
                    .workload = workload};
    Gravity gravest = Gravity::none;
    for (const JudgedChange* change : changes) {
      if (change->gravity() < gravest && change->gravity() != Gravity::improved &&
          change->gravity() != Gravity::listed) {
        gravest = change->gravity();
        finding.status = change->status;
        finding.summary = (change->driver.empty() ? "" : "With driver " + change->driver + ": ") +
                          change->summary;
        finding.advice = change->advice;
        finding.needs_more_rounds = change->is_noise;
        finding.accepted = change->accepted.has_value();
      }
      if (change->evidence && change->is_harmful()) {
        finding.evidence.push_back(*change->evidence);
      }
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::string lead_change_text(const Change& change) {
  std::vector<std::string> places{change.node, change.workload, change.profiler};
  std::erase(places, "");
  return fmt::format(" {}{}{}", fmt::join(places, ", "), places.empty() ? "" : ": ",
                     change.summary);
}

/// A clean bill must say how much it is worth.
std::string hidden_by_noise(const std::vector<JudgedChange>& changes) {
  double most = 1;
  for (const JudgedChange& change : changes) {
    if (change.gravity() == Gravity::noise && change.question == Question::program &&
        change.measures(Measure::program_time)) {
      most = std::max(most, change.evidence->high.value_or(1));
    }
  }
  return most > 1 ? fmt::format(" The noise could hide up to {} in a program's time.",
                                share_text(most - 1))
                  : "";
}

/// Its first sentence, and the rest. In a trial they are about one `driver`.
std::pair<std::string, std::string> verdict_across(const std::vector<JudgedChange>& changes,
                                                   const std::string& driver = "") {
  const std::string subject = driver.empty() ? "AFTER" : "Driver " + driver;
  const std::string with_it = driver.empty() ? "" : " with driver " + driver;
  const auto count = [&](Gravity gravity) {
    return std::ranges::count(changes, gravity, &JudgedChange::gravity);
  };
  const auto first = [&](Gravity gravity) -> const JudgedChange& {
    return *std::ranges::find(changes, gravity, &JudgedChange::gravity);
  };
  const auto if_any = [](std::ptrdiff_t number, const char* phrase) {
    return number > 0 ? filled(phrase, {Reason::described, number}) : "";
  };
  if (const auto failing = count(Gravity::failing); failing > 0) {
    const JudgedChange& lead = first(Gravity::failing);
    const auto following = std::ranges::count_if(changes, [&lead](const JudgedChange& each) {
      return each.gravity() == Gravity::failing && each.follows == lead.subject && &each != &lead;
    });
    const bool only_lacks = std::ranges::all_of(changes, [](const JudgedChange& each) {
      return each.gravity() != Gravity::failing || each.finding == FindingKind::missing;
    });
    const auto gains = driver.empty() ? 0 : count(Gravity::improved);
    return {only_lacks  ? (driver.empty() ? subject : "The trial" + with_it) + " is incomplete."
            : gains > 0 ? subject + " is worse in some figures, and better in others."
                        : subject + " is worse.",
            lead_change_text(lead) + if_any(following, " It brings {:n more change} with it.") +
                if_any(failing - 1 - following, " See also {:n other change} for the worse.") +
                if_any(gains, " It also has {:n change} for the better.")};
  }
  if (const auto open = count(Gravity::open); open > 0) {
    if (const JudgedChange& lead = first(Gravity::open); lead.direction == Direction::worse) {
      return {subject + " may be worse.",
              lead_change_text(lead) + if_any(open - 1, " See also {:n other open check}.")};
    }
    return {"Nothing is shown to be worse" + with_it + ", but evidence is lacking for " +
                counted(open, "check") + ".",
            lead_change_text(first(Gravity::open))};
  }
  if (!driver.empty()) {
    const auto better = count(Gravity::improved);
    const std::string excuse =
        if_any(count(Gravity::accepted), ", apart from {:n accepted change}");
    if (better == 0) {
      return {"No change was found" + with_it + excuse + ".", hidden_by_noise(changes)};
    }
    return {subject + " is better, and nothing is found worse" + excuse + ".",
            lead_change_text(first(Gravity::improved)) +
                if_any(better - 1, " See also {:n other change} for the better.")};
  }
  return {"Nothing that costs time is worse beyond its threshold and the drift that was measured" +
              if_any(count(Gravity::accepted), ", apart from {:n accepted change}") + ".",
          if_any(count(Gravity::improved), " See {:n change} for the better.") +
              if_any(count(Gravity::listed), " {:n other figure} moved, to no harm.")};
}

/// Of several drivers, the tables give the figures.
std::pair<std::string, std::string> verdict_of_trial(const std::vector<JudgedChange>& changes,
                                                     const UpgradeSummary& upgrade) {
  // The changes are in order, and the gravest driver must lead.
  std::vector<std::string> drivers;
  for (const Change& change : changes) {
    append_once(drivers, change.driver);
  }
  std::string headline;
  std::string rest;
  for (const std::string& driver : drivers) {
    std::vector<JudgedChange> own = changes;
    std::erase_if(own, [&](const Change& change) { return change.driver != driver; });
    const auto [first, more] = verdict_across(own, driver);
    headline += (headline.empty() ? "" : " ") + first;
    rest = upgrade.tries_several() ? "" : more;
  }
  return {headline, rest};
}

}  // namespace

Report report_of(UpgradeStudy study) {
  std::ranges::for_each(study.changes, put_into_words);
  Report report;
  report.findings = findings_across(study);
  UpgradeSummary& upgrade = report.upgrade.emplace(std::move(study.figures));
  upgrade.threshold_percent = std::round(study.policy.general_threshold * 1e8) / 1e6;
  std::tie(upgrade.headline, upgrade.verdict) =
      upgrade.is_trial() ? verdict_of_trial(study.changes, upgrade) : verdict_across(study.changes);
  upgrade.verdict.insert(0, upgrade.headline);
  std::ranges::move(study.changes, std::back_inserter(upgrade.changes));

  std::map<std::string, Hosts> nodes_by_warning;
  for (const auto& [node, warning] : study.node_warnings) {
    nodes_by_warning[text_of(warning)].insert(node);
  }
  for (const auto& [warning, nodes] : nodes_by_warning) {
    report.warnings.push_back(host_list(nodes) + ": " + warning);
  }
  append(report.warnings, texts_of(study.warnings));
  for (const PolicyRule& rule : study.policy.rules) {
    if (!rule.has_matched) {
      report.warnings.push_back(
          rule.place + ": This rule matches nothing. It is misspelt, or no longer needed.");
    }
  }
  return report;
}

std::optional<Report> report_trial(const std::filesystem::path& path,
                                   const AnalysisOptions& options) {
  std::optional<UpgradeStudy> study = study_trial(path, options, make_small_result);
  if (!study) {
    return std::nullopt;
  }
  Report report = report_of(std::move(*study));
  UpgradeSummary& upgrade = report.upgrade.value();
  report.path = upgrade.after = path.string();
  upgrade.before = {report.path};
  report.views = views_across(path, path, report, options);
  return report;
}

Report compare(const std::vector<std::filesystem::path>& before, const std::filesystem::path& after,
               const CompareOptions& options) {
  const AnalysisOptions& analysis = options.analysis;
  std::optional<UpgradeStudy> study = study_upgrade(before, after, options, make_small_result);
  if (!study) {
    const auto earlier = open_profile(before.front(), analysis);
    return report_of(study_traces(earlier, open_profile(after, analysis), analysis),
                     analysis.views);
  }
  Report report = report_of(std::move(*study));
  if (std::filesystem::equivalent(before.back(), after)) {
    report.warnings.emplace_back("BEFORE and AFTER are the same result.");
  }
  report.path = report.upgrade->after = after.string();
  report.upgrade->before.assign(before.begin(), before.end());
  report.views = views_across(before.back(), after, report, analysis);
  return report;
}

}  // namespace cuperturb
