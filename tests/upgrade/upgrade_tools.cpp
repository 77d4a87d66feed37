// What the allowances for drift in docs/results.md, and the fixtures of upgrades, are made with.
#include <fmt/core.h>

#include <exception>

#include "analysis/report/report.hpp"
#include "analysis/stats/across_days.hpp"
#include "tests/upgrade/drift.hpp"
#include "tests/upgrade/generated_fleet.hpp"

namespace cuperturb::testing {
namespace {

constexpr const char* usage = R"(Usage:
  upgrade_tools small FOLDER                     print the small result of a suite result
  upgrade_tools drift RESULT RESULT...           derive allowances from repeat visits
  upgrade_tools fleet RESULT FOLDER NODES SEED   generate a fleet, and print its three bad nodes
)";

void print_drift(std::span<const std::string> paths) {
  std::vector<SmallResult> visits;
  for (const std::string& path : paths) {
    visits.push_back(load_result(path, {}, make_small_result));
  }
  fmt::print("class  figures  largest  derived  built in  where\n");
  for (const auto& [drift_class, drift] : drift_among(visits)) {
    fmt::print("{:5}  {:7}  {:6.1f}%  {:6.1f}%  {:7.1f}%  {} {} {}\n",
               drift_class_names.of(drift_class), drift.figures, 100 * drift.largest,
               100 * drift.allowance(), 100 * built_in_drift(drift_class), drift.where.workload,
               drift.where.profiler, drift.where.subject());
  }
}

int run_tool(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "small") {
    fmt::print("{}", small_result_document(make_small_result(words[1])));
  } else if (words.size() > 2 && words[0] == "drift") {
    print_drift(std::span(words).subspan(1));
  } else if (words.size() == 5 && words[0] == "fleet") {
    GeneratedFleet fleet{load_result(words[1], {}, make_small_result), std::stoi(words[3]),
                         std::stoull(words[4])};
    fmt::print("{}\n", plant_three_bad_nodes(fleet));
    fleet.store(words[2]);
  } else {
    fmt::print(stderr, "{}", usage);
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace cuperturb::testing

int main(int argc, char** argv) {
  try {
    return cuperturb::testing::run_tool({argv + 1, argv + argc});
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "upgrade_tools: %s\n", problem.what());
    return 2;
  }
}
