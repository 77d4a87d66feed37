#include "cuperturb/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/read/file_content.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/study/traces/open_profile.hpp"
#include "analysis/study/traces/traces.hpp"
#include "analysis/study/upgrade/fleet.hpp"
#include "analysis/study/upgrade/sides.hpp"
#include "analysis/study/upgrade/upgrade_report.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

Policy requested_policy(const CompareOptions& options) {
  constexpr std::size_t longest_policy = 1 << 20;
  Policy policy;
  if (options.policy) {
    std::string bytes = read_file(*options.policy, longest_policy + 1);
    if (bytes.size() > longest_policy) {
      throw InputError(options.policy->string() + " is too long to be a policy");
    }
    policy = parse_policy(std::move(bytes), options.policy->string());
  }
  if (options.analysis.threshold_percent) {
    policy.override_threshold(*options.analysis.threshold_percent / 100);
  }
  return policy;
}

const char* side_text(SideKind kind) {
  return kind == SideKind::result  ? "is an experiment or a suite result"
         : kind == SideKind::fleet ? "is a fleet"
                                   : "is no experiment, suite result or fleet";
}

SideKind common_kind(const std::vector<fs::path>& before, const fs::path& after) {
  const SideKind kind = kind_of_side(after);
  for (const fs::path& path : before) {
    if (const SideKind other = kind_of_side(path); other != kind) {
      // A result that is damaged past recognition deserves its own message.
      const fs::path& odd = kind == SideKind::other ? after : path;
      if (holds_a_result(odd) || odd.filename() == small_result_file_name) {
        load_result(odd, {});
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

Report compare_machines(const std::vector<fs::path>& before, const fs::path& after,
                        const AnalysisOptions& options, Policy& policy) {
  const SmallResult later = load_result(after, options.metrics);
  std::vector<SmallResult> earlier;
  for (const fs::path& path : before) {
    SmallResult& visit = earlier.emplace_back(load_result(path, options.metrics));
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
  return compare_results(earlier, later, policy);
}

}  // namespace

Report compare(const std::vector<fs::path>& before, const fs::path& after,
               const CompareOptions& options) {
  if (before.empty()) {
    throw InputError("there is nothing to compare " + after.string() + " with");
  }
  if (options.analysis.workload || options.analysis.rank) {
    throw InputError("a comparison covers all workloads and ranks");
  }
  const SideKind kind = common_kind(before, after);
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
    const auto earlier = open_profile(before.front(), options.analysis);
    return report_of(study_traces(earlier, open_profile(after, options.analysis), options.analysis),
                     options.analysis.views);
  }

  Policy policy = requested_policy(options);
  Report report = kind == SideKind::fleet
                      ? compare_fleets(before, after, options, policy)
                      : compare_machines(before, after, options.analysis, policy);
  if (fs::equivalent(before.back(), after)) {
    report.warnings.emplace_back("BEFORE and AFTER are the same result.");
  }
  report.path = report.upgrade->after = after.string();
  report.upgrade->before.assign(before.begin(), before.end());
  report.views = views_across(before.back(), after, report, options.analysis);
  return report;
}

}  // namespace cuperturb
