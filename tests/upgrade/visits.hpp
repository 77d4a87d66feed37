// The real results of tests/data/visits, and short ways to compare them.
#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "analysis/read/stored/documents.hpp"
#include "analysis/report/report.hpp"
#include "cuperturb/compare.hpp"
#include "tests/analysis/refusal.hpp"
#include "tests/upgrade/generated_fleet.hpp"
#include "tool/formats/gate.hpp"

namespace cuperturb::testing {

inline std::filesystem::path visit_file(const std::string& name) {
  return std::filesystem::path(VISITS_FOLDER) / (name + ".json");
}

inline SmallResult visit(const std::string& name) {
  return read_small_result(visit_file(name));
}

inline Report compared(const SmallResult& before, const SmallResult& after,
                       const std::string& policy_text = "") {
  return report_of(study_results({&before, 1}, after, parse_policy(policy_text, "policy")));
}

inline int gate_status(const Report& report, const std::string& kinds = "any") {
  Gate gate;
  gate.add(kinds);
  return static_cast<int>(gate.status_for(report));
}

/// A line for each change for the worse that follows from no other and is not accepted.
inline std::string harm_in(const Report& report) {
  std::string lines;
  for (const Change& change : report.upgrade.value().changes) {
    if (change.is_harmful() && change.follows.empty() && !change.accepted) {
      lines +=
          (lines.empty() ? "" : "\n") + change.kind + " " + std::string(name_of(change.direction));
      for (const std::string& part :
           {change.node, change.workload, change.profiler, change.subject}) {
        lines += part.empty() ? "" : " " + part;
      }
    }
  }
  return lines;
}

inline const Change& change_in(const Report& report, const std::string& workload,
                               const std::string& subject, const std::string& profiler = "") {
  const auto& changes = report.upgrade.value().changes;
  const auto change = std::ranges::find_if(changes, [&](const Change& each) {
    return each.workload == workload && each.subject == subject && each.profiler == profiler;
  });
  BOOST_TEST_REQUIRE((change != changes.end()), "no change of " << subject << " in " << workload);
  return *change;
}

inline bool warns(const Report& report, const std::string& words) {
  return std::ranges::any_of(report.warnings,
                             [&words](const std::string& each) { return contains(each, words); });
}

template <typename Item>
Item& named(std::vector<Item>& items, const std::string& name) {
  return items.at(std::ranges::find(items, name, &Item::name) - items.begin());
}

inline ProfilerResult& cell_of(SmallResult& result, const std::string& workload,
                               const std::string& profiler) {
  return named(named(result.workloads, workload).profilers, profiler);
}

inline void set_verdict(ProfilerResult& profiler, FindingKind kind, Status status,
                        bool is_noise = false) {
  *std::ranges::find(profiler.verdicts, kind, &StoredVerdict::kind) = {kind, status, is_noise,
                                                                       "So it is said."};
}

inline void scale_ratios(ProfilerResult& profiler, double factor) {
  for (Series& series : profiler.ratios) {
    std::ranges::for_each(series.samples, [factor](double& sample) { sample *= factor; });
  }
}

}  // namespace cuperturb::testing
