// The second pass over a fleet: each member is judged in the light of the others with its GPU.
#include "analysis/study/upgrade/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/model/append.hpp"
#include "analysis/model/quantile.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/upgrade/fleet_lines.hpp"
#include "analysis/study/upgrade/fleet_survey.hpp"
#include "analysis/study/upgrade/group_change.hpp"
#include "analysis/study/upgrade/upgrade_report.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t fewest_controls = 3;

struct FleetTally {
  FleetLines lines;
  std::vector<Judged> group_changes;
  std::vector<std::string> warnings;
  Hosts failing;
  Hosts outliers;
  Hosts missing;
  Hosts controls;
};

/// Judges the members that have one model of GPU.
class ModelJudge {
 public:
  ModelJudge(const Survey& survey, const std::string& model, Policy& policy, FleetTally& tally)
      : survey_(survey),
        model_(model),
        figures_(survey.figures.at(model)),
        comparisons_(survey.comparisons),
        policy_(policy),
        tally_(tally) {
    for (const auto& [key, figure] : figures_) {
      crowds_.emplace(key, Crowds{crowd_of(figure.harms), crowd_of(figure.control_harms)});
    }
    for (const SurveyedMember& member : survey.members) {
      if (member.model == model && !member.is_control) {
        upgraded_.push_back(&member);
      } else if (member.model == model && !member.is_missing) {
        controls_.insert(member.member.node);
      }
    }
    // Beyond this many nodes their spread, which holds the noise of runs too, guards against
    // chance.
    if (upgraded_.size() > fewest_telling_peers) {
      comparisons_ =
          std::max<std::size_t>(1, comparisons_ * fewest_telling_peers / upgraded_.size());
    }
  }

  GpuModelSummary judge() {
    Hosts nodes = controls_;
    for (const SurveyedMember* member : upgraded_) {
      judge_member(*member);
      nodes.insert(member->member.node);
    }
    for (const auto& [key, figure] : figures_) {
      if (auto judged = group_change(survey_, model_, figure, policy_)) {
        tally_.group_changes.push_back(std::move(*judged));
      }
    }
    warn_of_moved_controls();
    for (const auto& [what, members] : oddities_) {
      if (2 * members.size() <= upgraded_.size()) {
        for (const Member& member : members) {
          tally_.outliers.insert(member.node);
        }
      }
    }
    tally_.failing.insert(failing_.begin(), failing_.end());
    tally_.controls.insert(controls_.begin(), controls_.end());
    return {model_, static_cast<int>(nodes.size()), static_cast<int>(controls_.size()),
            static_cast<int>(failing_.size()), medians()};
  }

 private:
  struct Crowds {
    Crowd upgraded;
    Crowd controls;
  };

  [[nodiscard]] Allowance allowance_for(const Figure& figure) const {
    const Crowds& crowds = crowds_.at(figure.key);
    return crowds.controls.nodes >= fewest_controls
               ? allowance_from_controls(figure, crowds.controls)
               : allowance_among_peers(figure, crowds.upgraded);
  }

  void judge_member(const SurveyedMember& surveyed) {
    const Member& member = surveyed.member;
    const Judge judge{policy_, comparisons_,
                      [this](const Figure& figure) { return allowance_for(figure); }, member.node};
    for (Judged& judged : judge_pairing(surveyed.pairing, judge)) {
      const Change& change = judged.change;
      if (fails_a_gate(change) && !surveyed.is_missing) {
        failing_.insert(member.node);
        note_if_odd(judged, member);
      }
      if (change.status == Status::found || change.accepted || leaves_a_gate_open(change)) {
        tally_.lines.add(std::move(judged), model_, member);
      }
    }
  }

  /// A figure is odd if it also passes its limit counted from the median of the peers. Anything
  /// else is odd if most peers do not have it.
  void note_if_odd(const Judged& judged, const Member& member) {
    const Change& change = judged.change;
    if (judged.figure && change.direction == Direction::worse) {
      const Crowds& crowds = crowds_.at(*judged.figure);
      const double allowed =
          crowds.controls.nodes >= fewest_controls ? std::max(0.0, crowds.controls.centre) : 0;
      if (judged.excess > crowds.upgraded.centre - allowed && crowds.upgraded.nodes > 2) {
        tally_.outliers.insert(member.node);
      }
    } else if (!judged.is_root) {
      oddities_[{change.workload, change.profiler, change.kind}].insert(member);
    }
  }

  void warn_of_moved_controls() {
    std::vector<std::pair<double, const FigureKey*>> moved;
    for (const auto& [key, figure] : figures_) {
      const Crowd& controls = crowds_.at(key).controls;
      const double limit =
          std::log1p(policy_.general_threshold()) + built_in_allowance(figure.example);
      if (controls.nodes >= fewest_controls && key.profiler.empty() && controls.distance > limit) {
        moved.emplace_back(controls.distance / limit, &key);
      }
    }
    if (!moved.empty()) {
      const FigureKey& key =
          *std::ranges::max(moved, {}, [](auto& each) { return each.first; }).second;
      tally_.warnings.push_back(fmt::format(
          "{}: The controls moved far beyond the usual drift in {}, such as {} of {}, by a factor "
          "of {:.2f}. Something other than the driver has changed, and may hide a regression.",
          host_list(controls_), counted(moved.size(), "figure"), key.subject(), key.workload,
          std::exp(crowds_.at(key).controls.distance)));
    }
  }

  [[nodiscard]] std::vector<Evidence> medians() const {
    std::vector<Evidence> medians;
    for (const auto& [key, figure] : figures_) {
      if (key.profiler.empty() && key.measure == Measure::program_time && !figure.harms.empty()) {
        const double before = median(figure.befores);
        const double ratio = std::exp(median(figure.harms));
        medians.push_back({.metric = key.workload + ": " + key.subject(),
                           .unit = "ns",
                           .baseline = before,
                           .profiled = before * ratio,
                           .ratio = ratio,
                           .rounds = static_cast<int>(figure.harms.size()),
                           .source = traits_of(key.measure).source});
      }
    }
    return medians;
  }

  const Survey& survey_;
  const std::string& model_;
  const std::map<FigureKey, FleetFigure>& figures_;
  std::size_t comparisons_;
  Policy& policy_;
  FleetTally& tally_;
  std::map<FigureKey, Crowds> crowds_;
  std::vector<const SurveyedMember*> upgraded_;
  Hosts controls_;
  Hosts failing_;
  std::map<std::tuple<std::string, std::string, std::string>, std::set<Member>> oddities_;
};

std::vector<SettingDifference> distinct_differences(const Survey& survey) {
  std::vector<SettingDifference> differences;
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  for (const SurveyedMember& member : survey.members) {
    for (const SettingDifference& difference : member.pairing.differences) {
      if (seen.emplace(difference.name, difference.before, difference.after).second) {
        differences.push_back(difference);
      }
    }
  }
  std::stable_partition(differences.begin(), differences.end(),
                        std::mem_fn(&SettingDifference::belongs_to_driver));
  return differences;
}

/// The nodes that nothing is wrong with are one line too.
Judged sound_nodes_line(const Hosts& nodes) {
  Change change = gap_of(FindingKind::regression, Status::ruled_out, "all figures",
                         "Nothing is shown to be worse beyond its threshold and allowance.");
  change.node = host_list(nodes);
  return {std::move(change)};
}

}  // namespace

Report compare_fleets(const std::vector<std::filesystem::path>& before,
                      const std::filesystem::path& after, const CompareOptions& options,
                      Policy& policy) {
  const Survey survey = survey_fleets(before, after, options, policy);
  FleetTally tally;
  FleetSummary fleet;
  for (const auto& entry : survey.figures) {
    GpuModelSummary summary = ModelJudge(survey, entry.first, policy, tally).judge();
    if (!summary.gpu.empty()) {
      fleet.models.push_back(std::move(summary));
    }
  }
  Hosts sound;
  for (const SurveyedMember& member : survey.members) {
    if (!member.is_control) {
      (member.is_missing ? tally.missing : sound).insert(member.member.node);
    } else {
      for (Judged& gap :
           judge_pairing(member.pairing, {.policy = policy, .node = member.member.node})) {
        tally.lines.add(std::move(gap), member.model, member.member);
      }
    }
    for (const std::string& warning : member.pairing.warnings) {
      tally.lines.add_warning(warning, member.member);
    }
  }
  std::vector<Judged> changes = tally.lines.changes();
  append(changes, std::move(tally.group_changes));
  std::erase_if(sound, [&tally](const std::string& node) { return tally.lines.doubts(node); });
  if (!sound.empty()) {
    changes.push_back(sound_nodes_line(sound));
  }
  fleet.outliers = host_list(tally.outliers);
  fleet.failing = host_list(tally.failing);
  fleet.missing = host_list(tally.missing);
  fleet.controls = host_list(tally.controls);

  Report report;
  report.warnings = tally.lines.warnings();
  append(report.warnings, tally.warnings);
  append(report.warnings, survey.warnings);
  UpgradeSummary& upgrade = report.upgrade.emplace();
  upgrade.before_setting = survey.before_setting;
  upgrade.after_setting = survey.after_setting;
  upgrade.setting_differences = distinct_differences(survey);
  upgrade.changes = in_order(std::move(changes));
  upgrade.fleet = std::move(fleet);
  sum_up(report, survey.cells, policy);
  return report;
}

}  // namespace cuperturb
