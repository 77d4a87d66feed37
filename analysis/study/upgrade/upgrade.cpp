#include "analysis/study/upgrade/upgrade.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/study/secrets.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

bool holds_file(const fs::path& folder, const char* name) {
  std::error_code error;
  return fs::exists(folder / name, error);
}

/// Without those that file systems and archivers add.
std::vector<fs::path> folders_in(const fs::path& folder, const char* prefix = "") {
  std::vector<fs::path> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error) && name.starts_with(prefix) && !name.starts_with('.') &&
        name != "lost+found" && name != "__MACOSX") {
      folders.push_back(entry.path());
    }
  }
  return folders;
}

enum class SideKind { result, fleet, other };

SideKind kind_of_side(const fs::path& path) {
  if (std::error_code error; !fs::exists(path, error)) {
    throw InputError("cannot read " + path.string() + ": " +
                     (error ? error.message() : "No such file or directory"));
  }
  return is_stored_experiment(path) || is_small_result(path) ? SideKind::result
         : members_of(path).empty()                          ? SideKind::other
                                                             : SideKind::fleet;
}

const char* side_text(SideKind kind) {
  return kind == SideKind::result  ? "is an experiment or a suite result"
         : kind == SideKind::fleet ? "is a fleet"
                                   : "is no experiment, suite result or fleet";
}

SideKind common_kind(const std::vector<fs::path>& before, const fs::path& after,
                     MakeSmallResult make) {
  const SideKind kind = kind_of_side(after);
  for (const fs::path& path : before) {
    if (const SideKind other = kind_of_side(path); other != kind) {
      // A result that is damaged past recognition deserves its own message.
      const fs::path& odd = kind == SideKind::other ? after : path;
      if (holds_a_result(odd) || odd.filename() == small_result_file_name) {
        load_result(odd, {}, make);
      }
      throw InputError(fmt::format("cannot compare {}, which {}, with {}, which {}", path.string(),
                                   side_text(other), after.string(), side_text(kind)));
    }
    const auto is_same = [&path](const fs::path& other) { return fs::equivalent(path, other); };
    if (std::ranges::count_if(before, is_same) > 1) {
      throw InputError(path.string() +
                       " is given twice, which would look like a machine that never drifts");
    }
  }
  return kind;
}

UpgradeStudy study_machine(const std::vector<fs::path>& before, const fs::path& after,
                           const std::vector<Metric>& metrics, MakeSmallResult make,
                           const Policy& policy) {
  const SmallResult later = load_result(after, metrics, make);
  std::vector<SmallResult> earlier;
  for (const fs::path& path : before) {
    SmallResult& visit = earlier.emplace_back(load_result(path, metrics, make));
    // Two builds of a program may have different names.
    if (!visit.is_suite && !later.is_suite && visit.workloads.size() == 1 &&
        later.workloads.size() == 1) {
      visit.workloads.front().name = later.workloads.front().name;
    }
    if (visit.failure.empty() && later.failure.empty() &&
        std::ranges::find_first_of(visit.workloads, later.workloads, {}, &WorkloadResult::name,
                                   &WorkloadResult::name) == visit.workloads.end()) {
      throw InputError(
          fmt::format("{} and {} have no workload in common", path.string(), after.string()));
    }
  }
  return study_results(earlier, later, policy);
}

std::vector<Curve> curves_among(const std::vector<JudgedChange>& changes) {
  std::map<std::pair<std::string, std::string>, std::vector<Curve::Point>> points;
  for (const JudgedChange& change : changes) {
    if (const auto point = curve_point_named(change.subject);
        point && change.measures(Measure::curve_point)) {
      points[{change.workload, point->first}].push_back({point->second, *change.evidence->baseline,
                                                         *change.evidence->profiled,
                                                         change.direction});
    }
  }
  std::vector<Curve> curves;
  for (auto& [key, curve] : points) {
    std::ranges::sort(curve, {}, &Curve::Point::parameter);
    curves.push_back({key.first, key.second, std::move(curve)});
  }
  return curves;
}

}  // namespace

bool holds_a_result(const fs::path& folder) {
  return holds_file(folder, small_result_file_name) || is_stored_experiment(folder);
}

SmallResult load_result(const fs::path& path, const std::vector<Metric>& metrics,
                        MakeSmallResult make) {
  if (is_stored_experiment(path) &&
      !(metrics.empty() && holds_file(path, small_result_file_name))) {
    return make(folder_of_result(path), metrics);
  }
  if (!metrics.empty()) {
    throw InputError(path.string() +
                     " is a small result, whose output is gone, so --metric cannot read it");
  }
  return masked(read_small_result(path));
}

std::map<Member, fs::path> members_of(const fs::path& fleet, Hosts* strays) {
  std::map<Member, fs::path> members;
  for (const fs::path& node : folders_in(fleet)) {
    const auto gpus = holds_a_result(node) ? std::vector<fs::path>{} : folders_in(node, "gpu");
    for (const fs::path& gpu : gpus) {
      members[{node.filename(), gpu.filename()}] = gpu;
    }
    if (gpus.empty() && (holds_a_result(node) || holds_file(node, saved_parts_folder_name))) {
      members[{node.filename(), ""}] = node;
    } else if (gpus.empty() && strays != nullptr) {
      strays->insert(node.filename());
    }
  }
  return members;
}

UpgradeStudy study_results(std::span<const SmallResult> before, const SmallResult& after,
                           Policy policy, std::size_t siblings) {
  const Pairing pairing = pair_results(before, after);
  UpgradeStudy study{
      .cells = pairing.cells, .warnings = pairing.warnings, .policy = std::move(policy)};
  study.changes = ChangeJudge{study.policy, siblings * pairing.comparisons()}.changes_in(pairing);
  put_in_order(study.changes);
  study.figures.before_setting = before.back().setting;
  study.figures.after_setting = after.setting;
  study.figures.setting_differences = pairing.differences;
  study.figures.curves = curves_among(study.changes);
  for (const std::string& warning : before.back().warnings) {
    const bool is_shared = std::ranges::count(after.warnings, warning) > 0;
    study.warnings.emplace_back(is_shared ? Reason::of_both_sides : Reason::of_before, warning);
  }
  for (const std::string& warning : after.warnings) {
    if (std::ranges::count(before.back().warnings, warning) == 0) {
      study.warnings.emplace_back(Reason::of_after, warning);
    }
  }
  return study;
}

std::optional<UpgradeStudy> study_upgrade(const std::vector<fs::path>& before,
                                          const fs::path& after, const CompareOptions& options,
                                          MakeSmallResult make) {
  if (before.empty()) {
    throw InputError("there is nothing to compare " + after.string() + " with");
  }
  if (options.analysis.workload || options.analysis.rank) {
    throw InputError("a comparison covers all workloads and ranks");
  }
  const SideKind kind = common_kind(before, after, make);
  if (options.nodes && kind != SideKind::fleet) {
    throw InputError(
        fmt::format("--nodes picks from a fleet, and {} {}", after.string(), side_text(kind)));
  }
  if (kind == SideKind::other) {
    if (before.size() > 1 || options.policy) {
      throw InputError(
          fmt::format("{} for experiments, suite results and fleets, and {} is none of them",
                      options.policy ? "a policy is" : "several BEFORE are", after.string()));
    }
    return std::nullopt;
  }
  Policy policy = options.policy ? read_policy_file(*options.policy) : Policy{};
  if (options.analysis.threshold_percent) {
    policy.general_threshold = *options.analysis.threshold_percent / 100;
  }
  return kind == SideKind::fleet
             ? study_fleet(survey_fleets(before, after, options, make, policy))
             : study_machine(before, after, options.analysis.metrics, make, policy);
}

}  // namespace cuperturb
