// The second pass over a fleet.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>
#include <string_view>
#include <tuple>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

/// What many members have to say is said once, with the figures of the worst.
struct FleetLine {
  JudgedChange worst;
  std::set<Member> members;
};

struct FleetTotals {
  /// By model; then by the change's workload, profiler, kind, subject and what else must agree.
  std::map<std::tuple<std::string, std::string, std::string, std::string_view, std::string,
                      std::string, Direction, Status, bool>,
           FleetLine>
      lines;
  std::vector<JudgedChange> group_changes;
  Hosts doubted;  ///< Some change of theirs is harmful or open.
  Hosts failing;
  Hosts outliers;
  Hosts controls;
};

/// The codes and names in `messages`, by which they can be told apart and sorted.
std::string sort_key_of(const std::vector<Message>& messages) {
  std::string key;
  for (const Message& message : messages) {
    key += std::to_string(static_cast<int>(message.reason));
    for (const Message::Argument& argument : message.arguments) {
      if (const auto* text = std::get_if<std::string>(&argument)) {
        key += '\n' + *text;
      } else if (const auto* parts = std::get_if<std::vector<Message>>(&argument)) {
        key += sort_key_of(*parts);
      }
    }
  }
  return key;
}

void add_to_line(FleetTotals& totals, JudgedChange change, const SurveyedMember& member) {
  if (change.is_harmful() || change.status == Status::inconclusive) {
    totals.doubted.insert(member.node);
  }
  // Failures are the same only if their messages are, and have nothing to do with the model.
  const bool is_gap =
      change.finding == FindingKind::workload_failed || change.finding == FindingKind::missing;
  FleetLine& line = totals.lines[{is_gap ? "" : member.model, change.workload, change.profiler,
                                  name_of(change.finding), change.subject,
                                  is_gap ? sort_key_of(change.sentences) : "", change.direction,
                                  change.status, change.accepted.has_value()}];
  if (line.members.empty() || change.excess > line.worst.excess) {
    line.worst = std::move(change);
  }
  line.members.insert(member);
}

JudgedChange change_of_line(const FleetLine& line) {
  JudgedChange change = line.worst;
  // A host list cannot name single GPUs.
  std::map<std::string, Hosts> nodes_by_gpu;
  for (const Member& member : line.members) {
    change.nodes.insert(member.node);
    nodes_by_gpu[member.gpu].insert(member.node);
  }
  nodes_by_gpu.erase("");
  std::map<std::string, std::vector<std::string>> gpus_by_nodes;
  for (const auto& [gpu, nodes] : nodes_by_gpu) {
    gpus_by_nodes[host_list(nodes)].push_back(gpu);
  }
  const auto places = transformed(gpus_by_nodes, [](const auto& entry) {
    return Message{Reason::gpus_of_nodes, quotations(entry.second), entry.first};
  });
  if (change.evidence && change.nodes.size() > 1) {
    change.sentences.emplace_back(Reason::worst_of_nodes, change.node, change.nodes.size());
  }
  if (!places.empty()) {
    change.sentences.emplace_back(Reason::on_gpus, places);
  }
  change.node = host_list(change.nodes);
  return change;
}

bool has_controls(const FleetFigure& figure) {
  return figure.controls.nodes >= thresholds.fewest_controls;
}

/// Returns the nodes that fail. One is an outlier if a figure also passes its limit counted from
/// the median of its peers, or if it fails in another way that most of them do not.
Hosts judge_members(const std::vector<const SurveyedMember*>& members, const FleetFigures& figures,
                    Survey& survey, FleetTotals& totals) {
  // Beyond this many nodes their spread, which holds the noise of runs too, guards against chance.
  // A trial makes no allowance for it.
  const std::size_t peers = std::max(survey.is_trial ? 0 : members.size(), thresholds.fewest_peers);
  ChangeJudge judge{survey.study.policy,
                    std::max<std::size_t>(1, survey.comparisons * thresholds.fewest_peers / peers)};
  judge.allowance_for = [&figures, &survey](const Figure& figure) {
    const FleetFigure& all = figures.at(figure.key);
    return has_controls(all)
               ? allowance_from_controls(figure, all.controls)
               : allowance_among_peers(figure, all.upgraded, survey.study.policy.general_threshold);
  };
  Hosts failing;
  std::map<std::tuple<std::string, std::string, FindingKind>, std::set<Member>> other_failures;
  for (const SurveyedMember* member : members) {
    judge.node = member->node;
    for (JudgedChange& change : judge.changes_in(member->pairing)) {
      const bool fails = change.gravity() == Gravity::failing && !member->is_missing;
      if (fails) {
        failing.insert(member->node);
      }
      if (fails && change.figure && change.direction == Direction::worse) {
        const FleetFigure& all = figures.at(*change.figure);
        const double allowed = has_controls(all) ? std::max(0.0, all.controls.centre) : 0;
        if (change.excess > all.upgraded.centre - allowed && all.upgraded.nodes > 2) {
          totals.outliers.insert(member->node);
        }
      } else if (fails && !change.is_root) {
        other_failures[{change.workload, change.profiler, change.finding}].insert(*member);
      }
      if (change.gravity() < Gravity::noise) {
        add_to_line(totals, std::move(change), *member);
      }
    }
  }
  for (const auto& [what, alike] : other_failures) {
    for (const Member& member : alike) {
      if (2 * alike.size() <= members.size()) {
        totals.outliers.insert(member.node);
      }
    }
  }
  return failing;
}

/// The members with these `harms` against the controls; absent unless they are worse.
std::optional<Pairing> worse_group(const FleetFigure& figure, const std::vector<double>& harms,
                                   const ChangeJudge& judge) {
  // Controls that got better are no harm to the others.
  if (std::min(harms.size(), figure.control_harms.size()) < thresholds.fewest_in_a_group ||
      median(harms) <= std::log1p(judge.policy.general_threshold)) {
    return std::nullopt;
  }
  Figure groups = figure.example;
  const auto ratios = [&groups](std::vector<double> values) {
    for (double& value : values) {
      value = std::exp(traits_of(groups.key.measure).higher_is_better ? -value : value);
    }
    return values;
  };
  groups.shift = shift_between(std::array{ratios(figure.control_harms)}, ratios(harms));
  groups.shift.before *= median(figure.befores);
  return judge.judge(groups, groups.key.subject()).trips_a_gate()
             ? std::optional(Pairing{.figures = {groups}})
             : std::nullopt;
}

/// Together, the upgraded members can show a change that drift hides on each of them. It names no
/// node, since it does not tell which of them have changed.
std::optional<JudgedChange> group_change(Survey& survey, const std::string& model,
                                         const FleetFigure& figure) {
  ChangeJudge judge{survey.study.policy, survey.models.at(model).size()};
  judge.allowance_for = [&figure](const Figure& each) {
    return Allowance{least_allowance(each), {Reason::from_group, figure.control_harms.size()}};
  };
  const auto whole =
      figure.example.key.profiler.empty() ? worse_group(figure, figure.harms, judge) : std::nullopt;
  // A policy may excuse some nodes. The change must then show without them.
  std::vector<double> unexcused;
  std::optional<JudgedChange> change;
  for (std::size_t index = 0; whole && index < figure.members.size(); ++index) {
    judge.node = survey.members[figure.members[index]].node;
    const JudgedChange own = judge.changes_in(*whole).front();
    if (own.trips_a_gate()) {
      unexcused.push_back(figure.harms[index]);
    } else if (own.accepted) {
      change = own;
    }
  }
  judge.node.clear();
  const auto rest = worse_group(figure, unexcused, judge);
  if (rest) {
    change = judge.changes_in(*rest).front();
  }
  if (change) {
    change->node.clear();
    change->sentences.emplace_back(Reason::as_a_group, (rest ? unexcused : figure.harms).size(),
                                   model);
  }
  return change;
}

void warn_of_moved_controls(UpgradeStudy& study, const FleetFigures& figures,
                            const Hosts& controls) {
  std::multimap<double, const FleetFigure*, std::greater<>> moved;
  for (const auto& [key, figure] : figures) {
    const double limit =
        std::log1p(study.policy.general_threshold) + built_in_allowance(figure.example);
    if (has_controls(figure) && key.profiler.empty() && figure.controls.distance > limit) {
      moved.emplace(figure.controls.distance / limit, &figure);
    }
  }
  if (!moved.empty()) {
    const FleetFigure& most = *moved.begin()->second;
    study.warnings.emplace_back(Reason::controls_moved, host_list(controls), moved.size(),
                                most.example.key.subject(), most.example.key.workload,
                                std::exp(most.controls.distance));
  }
}

GpuModelSummary judge_model(Survey& survey, const std::string& model, FleetTotals& totals) {
  std::vector<const SurveyedMember*> upgraded;
  Hosts nodes;
  Hosts controls;
  for (const SurveyedMember& member : survey.members) {
    if (member.model == model && !member.is_control) {
      upgraded.push_back(&member);
      nodes.insert(member.node);
    } else if (member.model == model && !member.is_missing) {
      controls.insert(member.node);
    }
  }
  FleetFigures& figures = survey.models.at(model);
  std::vector<Evidence> medians;
  for (auto& [key, figure] : figures) {
    figure.upgraded = NodeSpread(figure.harms);
    figure.controls = NodeSpread(figure.control_harms);
    if (auto change = group_change(survey, model, figure)) {
      totals.group_changes.push_back(std::move(*change));
    }
    if (key.profiler.empty() && key.measure == Measure::program_time && !figure.harms.empty()) {
      const double before = median(figure.befores);
      const double ratio = std::exp(figure.upgraded.centre);
      medians.push_back({.metric = key.workload + ": " + key.subject(),
                         .unit = "ns",
                         .baseline = before,
                         .profiled = before * ratio,
                         .ratio = ratio,
                         .rounds = static_cast<int>(figure.harms.size()),
                         .source = traits_of(key.measure).source});
    }
  }
  const Hosts failing = judge_members(upgraded, figures, survey, totals);
  warn_of_moved_controls(survey.study, figures, controls);
  totals.failing.insert(failing.begin(), failing.end());
  totals.controls.insert(controls.begin(), controls.end());
  return {model, static_cast<int>(nodes.size() + controls.size()),
          static_cast<int>(controls.size()), static_cast<int>(failing.size()), medians};
}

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

}  // namespace

UpgradeStudy study_fleet(Survey survey) {
  UpgradeStudy& study = survey.study;
  FleetTotals totals;
  auto models = transformed(survey.models,
                            [&](auto& model) { return judge_model(survey, model.first, totals); });
  std::erase_if(models, [](const GpuModelSummary& model) { return model.gpu.empty(); });
  Hosts sound;
  Hosts missing;
  for (const SurveyedMember& member : survey.members) {
    if (member.is_control) {
      const ChangeJudge judge{.policy = study.policy, .node = member.node};
      for (JudgedChange& gap : judge.changes_in(member.pairing)) {
        add_to_line(totals, std::move(gap), member);
      }
    } else if (member.is_missing || !totals.doubted.contains(member.node)) {
      (member.is_missing ? missing : sound).insert(member.node);
    }
    for (const Message& warning : member.pairing.warnings) {
      // Each node's own figure would make a line of its own.
      const bool is_of_speed =
          warning.reason == Reason::other_machine || warning.reason == Reason::host_speed_changed;
      study.node_warnings.emplace_back(member.node, is_of_speed ? Reason::nodes_changed : warning);
    }
  }
  for (const auto& entry : totals.lines) {
    study.changes.push_back(change_of_line(entry.second));
  }
  std::ranges::move(totals.group_changes, std::back_inserter(study.changes));
  if (!sound.empty()) {
    study.changes
        .emplace_back(FindingKind::regression, Status::ruled_out, "all figures",
                      Reason::sound_nodes)
        .node = host_list(sound);
  }
  put_in_order(study.changes);
  if (!survey.strays.empty()) {
    study.warnings.emplace_back(Reason::stray_folders, host_list(survey.strays));
  }
  study.figures.setting_differences = distinct_differences(survey);
  study.figures.fleet = {models, host_list(totals.outliers), host_list(totals.failing),
                         host_list(missing), host_list(totals.controls)};
  return std::move(study);
}

}  // namespace cuperturb
