// A driver trial is an upgrade for each driver, from the installed one, without drift.
#include <algorithm>
#include <cmath>

#include "analysis/model/lists.hpp"
#include "analysis/study/study.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// The first whole result: a node may have failed before it tried any driver.
SmallResult telling_result(const fs::path& fleet, MakeSmallResult make) {
  SmallResult telling;
  for (const auto& [member, folder] : members_of(fleet)) {
    try {
      telling = load_result(folder, {}, make);
    } catch (const InputError&) {  // The survey tells of it.
      continue;
    }
    if (telling.failure.empty()) {
      break;
    }
  }
  return telling;
}

TriedDriver driver_of(const SmallResult& side) {
  const std::string library = value_in(side.setting, "driver.libcuda");
  const std::string installed = version_of_driver(library);
  return {!side.driver.empty() ? side.driver
          : !installed.empty() ? installed
                               : installed_driver_name,
          library, value_in(side.setting, "driver.cuda")};
}

std::string united(const std::string& one, const std::string& other) {
  Hosts hosts = one.empty() ? Hosts{} : hosts_in(one);
  hosts.merge(other.empty() ? Hosts{} : hosts_in(other));
  return host_list(hosts);
}

void add_fleet(FleetSummary& whole, FleetSummary own, const std::string& driver) {
  for (GpuModelSummary& model : own.models) {
    model.gpu += driver.empty() ? "" : ", " + driver;
  }
  append(whole.models, std::move(own.models));
  whole.outliers = united(whole.outliers, own.outliers);
  whole.failing = united(whole.failing, own.failing);
  whole.missing = united(whole.missing, own.missing);
}

void add_driver(UpgradeStudy& whole, UpgradeStudy own, const std::string& driver) {
  UpgradeSummary& figures = whole.figures;
  for (JudgedChange& change : own.changes) {
    change.driver = driver;
    if (change.remedy.reason == Reason::run_both_longer) {
      change.remedy = Reason::run_trial_longer;
    }
  }
  std::ranges::for_each(own.figures.curves, [&](Curve& curve) { curve.driver = driver; });
  append(whole.changes, std::move(own.changes));
  append(figures.curves, std::move(own.figures.curves));
  whole.cells.merge(own.cells);
  const auto labelled = [&](const Message& warning) {
    const bool is_shared =
        warning.reason == Reason::of_before || warning.reason == Reason::of_both_sides;
    return figures.tries_several() && !is_shared ? Message{Reason::labelled, driver, warning}
                                                 : warning;
  };
  for (const Message& warning : own.warnings) {
    append_once(whole.warnings, labelled(warning));
  }
  for (const auto& [node, warning] : own.node_warnings) {
    whole.node_warnings.emplace_back(node, labelled(warning));
  }
  whole.policy = std::move(own.policy);
  figures.before_setting = std::move(own.figures.before_setting);
  figures.after_setting = std::move(own.figures.after_setting);
  append(figures.setting_differences, std::move(own.figures.setting_differences));
  if (own.figures.fleet) {
    add_fleet(figures.fleet ? *figures.fleet : figures.fleet.emplace(), *own.figures.fleet,
              figures.tries_several() ? driver : "");
  }
}

}  // namespace

std::optional<UpgradeStudy> study_trial(const fs::path& path, const AnalysisOptions& options,
                                        MakeSmallResult make) {
  const bool is_stored = is_stored_experiment(path);
  const bool is_small = !is_stored && is_small_result(path);
  if ((is_stored && suite_in(folder_of_result(path)).candidates.empty()) ||
      (is_small && read_small_result(path).candidates.empty())) {
    return std::nullopt;
  }
  const bool is_fleet = !is_stored && !is_small;
  const SmallResult installed =
      is_fleet ? telling_result(path, make) : load_result(path, options.metrics, make);
  if (installed.candidates.empty()) {
    return std::nullopt;
  }
  UpgradeStudy whole{.policy = options.policy ? read_policy_file(*options.policy) : Policy{}};
  if (options.threshold_percent || !options.policy) {
    whole.policy.general_threshold =
        options.threshold_percent.value_or(installed.threshold_percent) / 100;
  }
  const std::vector<SmallResult>& candidates = installed.candidates;
  whole.figures.drivers = {driver_of(installed)};
  append(whole.figures.drivers, transformed(candidates, driver_of));
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    add_driver(whole,
               is_fleet ? study_fleet(survey_trials(path, index, options, make, whole.policy))
                        : study_results({&installed, 1}, candidates[index], whole.policy,
                                        candidates.size()),
               candidates[index].driver);
  }
  put_in_order(whole.changes);
  return whole;
}

bool needs_more_rounds(const UpgradeStudy& trial, bool is_job) {
  // On a shared host, the other workloads' calls scatter too much for any number of rounds.
  const bool times_calls = trial.cells.contains({call_workload, ""});
  return std::ranges::any_of(trial.changes, [&](const JudgedChange& change) {
    const bool is_timed_in_plain_runs = change.question == Question::program && change.figure &&
                                        !change.measures(Measure::kernel) &&
                                        !change.measures(Measure::overlap);
    if (!is_timed_in_plain_runs || change.status == Status::found || change.is_harmless) {
      return false;
    }
    const bool is_open = change.status == Status::inconclusive;
    const bool is_suspect = is_open && (!change.is_noise || change.direction != Direction::same);
    const bool may_be_a_gain = change.harm < -std::log1p(trial.policy.general_threshold);
    const bool can_be_settled =
        times_calls ? is_timed_call(*change.figure) : !change.measures(Measure::setup_call);
    return is_suspect || (!is_job && can_be_settled && (is_open || may_be_a_gain));
  });
}

}  // namespace cuperturb
