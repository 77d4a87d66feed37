// A fleet takes two passes. The first reads and pairs each member, and keeps only what may matter.
// The second judges each in the light of the others with its GPU.
#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <set>
#include <thread>

#include "analysis/read/regex.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// Where a member has results.
struct MemberFolders {
  std::vector<std::filesystem::path> before;
  std::optional<std::filesystem::path> after;
  std::optional<std::size_t> candidate{};  ///< Of a trial, whose result holds both sides.
};

std::string name_of_folder(const fs::path& folder) {
  return (fs::absolute(folder) / "").lexically_normal().parent_path().filename();
}

/// Throws InputError if `upgraded` names no node of the fleets.
std::map<Member, MemberFolders> pair_members(const std::vector<fs::path>& before,
                                             const fs::path& after,
                                             const std::optional<Hosts>& upgraded, Hosts& strays) {
  // A node that only an earlier BEFORE has was retired.
  std::map<Member, fs::path> started = members_of(after, &strays);
  started.merge(members_of(before.back(), &strays));
  // The folders of one node's GPUs look like a fleet of hosts called gpuN, but for having the same
  // name on both sides.
  static const Regex gpu_folder("^gpu(\\d|[1-9]\\d)$");
  const std::string node = name_of_folder(after);
  const bool is_one_node =
      !upgraded && node == name_of_folder(before.back()) &&
      std::ranges::all_of(started, [](auto& each) { return gpu_folder.is_in(each.first.name()); });
  std::map<Member, MemberFolders> members;
  Hosts absent = upgraded.value_or(Hosts{});
  for (const auto& [member, folder] : started) {
    MemberFolders& folders = members[is_one_node ? Member{node, member.node} : member];
    for (const fs::path& fleet : before) {
      if (holds_a_result(fleet / member.name())) {
        folders.before.push_back(fleet / member.name());
      }
    }
    if (holds_a_result(after / member.name())) {
      folders.after = after / member.name();
    }
    absent.erase(member.node);
  }
  if (upgraded && absent.size() == upgraded->size()) {
    throw InputError("--nodes names no node of the fleets, which have such as '" +
                     members.begin()->first.node + "'");
  }
  for (const std::string& missing : absent) {
    members.try_emplace({missing, ""});
  }
  for (const auto& entry : members) {
    strays.erase(entry.first.node);
  }
  return members;
}

struct LoadedMember : SurveyedMember {
  Setting before_setting{};
  Setting after_setting{};

  void lose(Status status, Message reason) {
    is_missing = true;
    pairing = {.gaps = {{FindingKind::missing, status, "node", std::move(reason)}}};
  }
};

/// Many members share a message, once it is without their paths.
std::string damage_in(const fs::path& folder, const InputError& problem) {
  const std::string text = problem.what();
  const std::string prefix = (folder / "").string();
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

LoadedMember load_member(const Member& member, const MemberFolders& folders,
                         const std::vector<Metric>& metrics, MakeSmallResult make) {
  LoadedMember loaded{{member}};
  std::vector<SmallResult> before;
  Message no_before = Reason::node_new;
  for (const fs::path& folder : folders.before) {
    try {
      loaded.model = gpu_model_of(before.emplace_back(load_result(folder, metrics, make)).setting);
    } catch (const InputError& problem) {
      no_before = {Reason::before_unreadable, damage_in(folder, problem)};
    }
  }
  if (!folders.after) {
    loaded.lose(Status::found, Reason::node_gone);
    return loaded;
  }
  try {
    SmallResult after = load_result(*folders.after, metrics, make);
    if (loaded.model.empty() || after.failure.empty()) {
      loaded.model = gpu_model_of(after.setting);
    }
    if (folders.candidate && after.failure.empty()) {
      if (*folders.candidate >= after.candidates.size()) {
        throw InputError("it did not try this driver");
      }
      before = {std::move(after)};
      after = before.front().candidates[*folders.candidate];
    }
    if (before.empty() && after.failure.empty()) {
      loaded.lose(Status::inconclusive, no_before);
      return loaded;
    }
    loaded.pairing = pair_results(before, after);
    if (!loaded.pairing.cells.empty()) {
      loaded.before_setting = std::move(before.back().setting);
      loaded.after_setting = std::move(after.setting);
    }
  } catch (const InputError& problem) {
    loaded.lose(Status::found, {Reason::after_unreadable, damage_in(*folders.after, problem)});
  }
  return loaded;
}

void enter_figures(Survey& survey, SurveyedMember& member) {
  FleetFigures& figures = survey.models[member.model];
  std::set<FigureKey> ratios;
  const auto enter = [&](Figure& figure) {
    figure.before_samples = figure.after_samples = std::vector<double>();
    // Several checks share a ratio.
    if (!figure.key.profiler.empty() && !ratios.insert(figure.key).second) {
      return;
    }
    FleetFigure& all = figures[figure.key];
    if (all.harms.empty() && all.control_harms.empty()) {
      all.example = figure;
      // That one node kept its speed says nothing of the others.
      all.example.shift.kinship = survey.is_trial ? Kinship::rounds : Kinship::gpu_model;
    }
    (member.is_control ? all.control_harms : all.harms).push_back(figure.harm());
    if (!member.is_control) {
      all.members.push_back(static_cast<std::uint32_t>(survey.members.size()));
      all.befores.push_back(figure.shift.before);
    }
  };
  std::ranges::for_each(member.pairing.figures, enter);
  for (CheckPair& check : member.pairing.checks) {
    if (check.ratio) {
      enter(*check.ratio);
    }
  }
}

/// What is steady under the least allowance is steady under any, so it need not stay in memory.
void drop_steady(SurveyedMember& member, Policy& policy) {
  const auto is_steady = [&](const Figure& figure, const std::string& subject) {
    const AcrossDays noise(policy.threshold_for(figure.key, subject, member.node),
                           {least_allowance(figure)});
    const Shift& shift = figure.shift;
    return shift.runs > 1 && std::abs(shift.size) + shift.margin < noise.limits().found;
  };
  Pairing& pairing = member.pairing;
  std::erase_if(pairing.figures,
                [&](const Figure& figure) { return is_steady(figure, figure.key.subject()); });
  std::erase_if(pairing.checks, [&](const CheckPair& check) {
    return check.before.status == Status::found && check.after.status == Status::found &&
           (!check.ratio || is_steady(*check.ratio, std::string(name_of(check.after.kind))));
  });
  pairing.figures.shrink_to_fit();
  pairing.checks.shrink_to_fit();
  pairing.cells.clear();
}

void add_upgraded(Survey& survey, LoadedMember& member) {
  UpgradeStudy& study = survey.study;
  const auto keep_common = [&study](Setting& common, const Setting& own) {
    if (study.cells.empty()) {
      common = own;
    }
    std::erase_if(common, [&](auto& entry) { return value_in(own, entry.first) != entry.second; });
  };
  if (!member.pairing.cells.empty()) {
    keep_common(study.figures.before_setting, member.before_setting);
    keep_common(study.figures.after_setting, member.after_setting);
  }
  enter_figures(survey, member);
  survey.comparisons += member.pairing.comparisons();
  study.cells.merge(member.pairing.cells);
  drop_steady(member, study.policy);
}

void add_member(Survey& survey, LoadedMember member, const std::optional<Hosts>& upgraded) {
  Pairing& pairing = member.pairing;
  const bool driver_differs =
      std::ranges::any_of(pairing.differences, &SettingDifference::belongs_to_driver);
  member.is_control = upgraded && !upgraded->contains(member.node);
  if (!member.is_control) {
    if (upgraded && !driver_differs && !pairing.cells.empty()) {
      pairing.warnings.emplace_back(Reason::named_but_not_upgraded);
    }
    add_upgraded(survey, member);
  } else if (driver_differs) {
    member.lose(Status::inconclusive, Reason::upgraded_but_not_named);
    pairing.gaps.back().remedy = Reason::name_all_nodes;
  } else if (pairing.figures.empty()) {
    member.is_missing = true;
    pairing = {.warnings = {Reason::control_without_figures}};
  } else {
    enter_figures(survey, member);
    pairing = {};
  }
  survey.members.push_back(std::move(member));
}

void add_members(Survey& survey, const std::map<Member, MemberFolders>& members,
                 const std::optional<Hosts>& upgraded, const std::vector<Metric>& metrics,
                 MakeSmallResult make) {
  constexpr unsigned most_readers = 16;
  const std::size_t readers = std::min(std::thread::hardware_concurrency() + 1, most_readers);
  std::deque<std::future<LoadedMember>> loading;
  for (auto next = members.begin(); next != members.end() || !loading.empty();
       loading.pop_front()) {
    for (; next != members.end() && loading.size() < readers; ++next) {
      loading.push_back(std::async(std::launch::async, [next, &metrics, make] {
        return load_member(next->first, next->second, metrics, make);
      }));
    }
    add_member(survey, loading.front().get(), upgraded);
  }
}

}  // namespace

Survey survey_fleets(const std::vector<fs::path>& before, const fs::path& after,
                     const CompareOptions& options, MakeSmallResult make, const Policy& policy) {
  const auto upgraded = options.nodes ? std::optional(hosts_in(*options.nodes)) : std::nullopt;
  Survey survey{.study = {.policy = policy}};
  const auto members = pair_members(before, after, upgraded, survey.strays);
  add_members(survey, members, upgraded, options.analysis.metrics, make);
  return survey;
}

Survey survey_trials(const fs::path& fleet, std::size_t candidate, const AnalysisOptions& options,
                     MakeSmallResult make, const Policy& policy) {
  Survey survey{.study = {.policy = policy}, .is_trial = true};
  std::map<Member, MemberFolders> members;
  for (const auto& [member, folder] : members_of(fleet, &survey.strays)) {
    members[member] = {
        {}, holds_a_result(folder) ? std::optional(folder) : std::nullopt, candidate};
  }
  add_members(survey, members, std::nullopt, options.metrics, make);
  return survey;
}

}  // namespace cuperturb
