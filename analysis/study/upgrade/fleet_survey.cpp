#include "analysis/study/upgrade/fleet_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "analysis/study/upgrade/setting_changes.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

struct MemberFolders {
  std::vector<fs::path> before;
  std::optional<fs::path> after;
};

struct LoadedMember : SurveyedMember {
  Setting before_setting{};
  Setting after_setting{};
};

/// The folders of a fleet in which no suite was started, on either side, go to `strays`.
std::map<Member, MemberFolders> folders_of_members(const std::vector<fs::path>& before,
                                                   const fs::path& after, Hosts& strays) {
  std::map<Member, MemberFolders> members;
  // A node that only an earlier BEFORE has was retired.
  for (const fs::path& fleet : {before.back(), after}) {
    for (const auto& [member, folder] : members_of(fleet)) {
      if (was_started(member, folder)) {
        members.try_emplace(member);
      } else {
        strays.insert(member.node);
      }
    }
  }
  for (auto& [member, folders] : members) {
    for (const fs::path& fleet : before) {
      if (holds_a_result(fleet / member.name())) {
        folders.before.push_back(fleet / member.name());
      }
    }
    if (holds_a_result(after / member.name())) {
      folders.after = after / member.name();
    }
  }
  return members;
}

/// The members that the folders of a single node were taken for are its GPUs.
std::map<Member, MemberFolders> as_gpus_of(const std::string& node,
                                           const std::map<Member, MemberFolders>& members) {
  std::map<Member, MemberFolders> gpus;
  for (const auto& [member, folders] : members) {
    gpus[{node, member.node}] = folders;
  }
  return gpus;
}

/// Many members share a message, once it is without their paths.
std::string damage_in(const fs::path& folder, const InputError& problem) {
  const std::string text = problem.what();
  const std::string prefix = (folder / "").string();
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

LoadedMember load_member(const Member& member, const MemberFolders& folders,
                         const std::vector<Metric>& metrics) {
  LoadedMember loaded{{member}};
  std::vector<SmallResult> before;
  std::string no_before = "Cannot tell: BEFORE has no result.";
  for (const fs::path& folder : folders.before) {
    try {
      before.push_back(load_result(folder, metrics));
      loaded.model = gpu_model_of(before.back().setting);
    } catch (const InputError& problem) {
      no_before = "Cannot tell: BEFORE cannot be read: " + damage_in(folder, problem);
    }
  }
  const auto without = [&loaded](Status status, const std::string& summary) {
    loaded.is_missing = true;
    loaded.pairing.gaps = {gap_of(FindingKind::missing, status, "node", summary)};
    return loaded;
  };
  if (!folders.after) {
    return without(Status::found, "AFTER has no result.");
  }
  try {
    SmallResult after = load_result(*folders.after, metrics);
    loaded.model =
        loaded.model.empty() || after.failure.empty() ? gpu_model_of(after.setting) : loaded.model;
    if (before.empty() && after.failure.empty()) {
      return without(Status::inconclusive, no_before);
    }
    loaded.pairing = pair_results(before, after);
    if (!loaded.pairing.cells.empty()) {
      loaded.before_setting = std::move(before.back().setting);
      loaded.after_setting = std::move(after.setting);
    }
  } catch (const InputError& problem) {
    return without(Status::found, "AFTER cannot be read: " + damage_in(*folders.after, problem));
  }
  return loaded;
}

class Surveyor {
 public:
  Surveyor(const std::optional<Hosts>& upgraded, Policy& policy)
      : upgraded_(upgraded), policy_(policy) {}

  void add(LoadedMember loaded) {
    Pairing& pairing = loaded.pairing;
    loaded.is_control = upgraded_ && !upgraded_->contains(loaded.member.node);
    const bool driver_differs =
        std::ranges::any_of(pairing.differences, &SettingDifference::belongs_to_driver);
    if (loaded.is_control) {
      add_control(loaded, driver_differs);
    } else {
      if (upgraded_ && !driver_differs && !pairing.cells.empty()) {
        pairing.warnings.emplace_back(
            "--nodes names it, but its driver is the same on both sides.");
      }
      add_upgraded(loaded);
    }
    survey_.members.push_back(std::move(loaded));
  }

  Survey finish() && { return std::move(survey_); }

 private:
  template <typename Visit>
  void visit_figures(LoadedMember& loaded, Visit visit) {
    auto& figures = survey_.figures[loaded.model];
    const auto enter = [&](Figure& figure) {
      figure.before_samples = figure.after_samples = std::vector<double>();
      auto known = figures.find(figure.key);
      visit(known != figures.end() ? known->second
                                   : figures.emplace(figure.key, FleetFigure{figure}).first->second,
            figure);
    };
    std::ranges::for_each(loaded.pairing.figures, enter);
    std::set<FigureKey> entered;
    for (CheckPair& check : loaded.pairing.checks) {
      if (check.ratio && entered.insert(check.ratio->key).second) {
        enter(*check.ratio);
      }
    }
  }

  void add_control(LoadedMember& loaded, bool driver_differs) {
    Pairing remarks;
    if (driver_differs) {
      remarks.gaps = {gap_of(FindingKind::missing, Status::inconclusive, "node",
                             "Cannot tell: its driver differs, but --nodes leaves it out.")};
      remarks.gaps.back().advice = "Name every upgraded node in --nodes.";
    } else if (loaded.pairing.figures.empty()) {
      remarks.warnings = {"It is no control and is not judged: a side has no figures."};
    } else {
      visit_figures(loaded, [](FleetFigure& all, const Figure& figure) {
        all.control_harms.push_back(figure.harm());
      });
    }
    loaded.is_missing |= driver_differs || !remarks.warnings.empty();
    loaded.pairing = std::move(remarks);
  }

  void add_upgraded(LoadedMember& loaded) {
    Pairing& pairing = loaded.pairing;
    visit_figures(loaded, [this](FleetFigure& all, const Figure& figure) {
      all.members.push_back(static_cast<std::uint32_t>(survey_.members.size()));
      all.befores.push_back(figure.shift.before);
      all.harms.push_back(figure.harm());
    });
    if (!pairing.cells.empty()) {
      keep_common(survey_.before_setting, loaded.before_setting);
      keep_common(survey_.after_setting, loaded.after_setting);
    }
    survey_.comparisons += pairing.comparisons();
    survey_.cells.merge(pairing.cells);
    drop_steady(pairing, {.policy = policy_, .node = loaded.member.node});
  }

  void keep_common(Setting& common, const Setting& setting) const {
    if (survey_.cells.empty()) {
      common = setting;
    }
    std::erase_if(
        common, [&](const auto& entry) { return value_in(setting, entry.first) != entry.second; });
  }

  /// What is steady under the least allowance is steady under any, so it need not stay in memory.
  static void drop_steady(Pairing& pairing, const Judge& judge) {
    const auto is_steady = [&judge](const Figure& figure, const std::string& subject) {
      const ShiftRule rule = judge.rule_for(figure, subject, least_allowance(figure));
      return figure.shift.runs >= fewest_telling_runs &&
             std::abs(figure.shift.size) + figure.shift.margin() < rule.threshold + rule.allowance;
    };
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

  const std::optional<Hosts>& upgraded_;
  Policy& policy_;
  Survey survey_;
};

/// A node that is named but has no folder is missing. A list that names none at all is a mistake.
void add_named_nodes(std::map<Member, MemberFolders>& members, const Hosts& named) {
  Hosts absent = named;
  for (const auto& entry : members) {
    absent.erase(entry.first.node);
  }
  if (absent.size() == named.size()) {
    throw InputError(fmt::format("--nodes names no node of the fleets, which have such as '{}'",
                                 members.begin()->first.node));
  }
  for (const std::string& node : absent) {
    members.try_emplace({node, ""});
  }
}

}  // namespace

Survey survey_fleets(const std::vector<fs::path>& before, const fs::path& after,
                     const CompareOptions& options, Policy& policy) {
  constexpr unsigned most_readers = 16;
  const auto upgraded = options.nodes ? std::optional(hosts_in(*options.nodes)) : std::nullopt;
  Hosts strays;
  std::map<Member, MemberFolders> members = folders_of_members(before, after, strays);
  if (upgraded) {
    add_named_nodes(members, *upgraded);
  } else if (const auto node = single_node_of(before.back(), after)) {
    members = as_gpus_of(*node, members);
  }
  Surveyor surveyor(upgraded, policy);
  const std::size_t readers = std::min(std::thread::hardware_concurrency() + 1, most_readers);
  std::deque<std::future<LoadedMember>> loading;
  for (auto next = members.begin(); next != members.end() || !loading.empty();
       loading.pop_front()) {
    for (; next != members.end() && loading.size() < readers; ++next) {
      loading.push_back(std::async(std::launch::async, [next, &options] {
        return load_member(next->first, next->second, options.analysis.metrics);
      }));
    }
    surveyor.add(loading.front().get());
  }
  Survey survey = std::move(surveyor).finish();
  for (const auto& entry : members) {
    strays.erase(entry.first.node);
  }
  if (!strays.empty()) {
    survey.warnings.push_back(host_list(strays) +
                              ": No suite was started in this folder, so it counts as no node.");
  }
  return survey;
}

}  // namespace cuperturb
