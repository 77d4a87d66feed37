#include <fmt/core.h>

#include <cstdio>

#include "analysis/model/lists.hpp"
#include "cuperturb/report.hpp"
#include "tests/scorecard/score.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* usage = R"(Usage: scorecard BUILD_TREE RESULTS
Runs two suites on this GPU into RESULTS, and holds their verdicts against the workloads' own
clocks. A suite that RESULTS already has is not run again.
Exit status: 0 every target is met, 1 one is not, 2 a suite could not be run.
)";

std::vector<std::pair<std::string, Words>> scored_suites() {
  // Without the workloads that launch thousands of kernels, this result is small enough to keep.
  Words controls{"--runs", "5", "-p", "none", "-p", "legacy"};
  for (const char* name : {"concurrent-kernels", "copy-overlap", "rendezvous", "graph-replay",
                           "graph-replay --shape chain", "dependent-launch", "event-queue",
                           "host-threads", "block-sweep", "warp-read"}) {
    append(controls, {"-w", name});
  }
  std::vector<CauseKind> causes = all_cause_kinds();
  causes.erase(std::ranges::find(causes, CauseKind::slow_call),
               causes.end());  // They have no workload.
  for (const CauseKind kind : causes) {
    append(controls,
           {"-w", std::string(name_of(kind)), "-w", fmt::format("{} --fix", name_of(kind))});
  }
  Words presets;
  for (const char* name : {"cupti", "cupti-api", "cupti-serial", "cupti-idle", "launch-blocking"}) {
    append(presets, {"-p", name});
  }
  return {{"default", presets}, {"controls", controls}};
}

int run_scorecard(const fs::path& build_tree, const fs::path& results) {
  // With relative commands, the results hold no path of this machine.
  fs::current_path(build_tree);
  Score score;
  for (const auto& [name, options] : scored_suites()) {
    if (!fs::exists(results / name)) {
      Words command{"bin/cuperturb", "suite", "-o", results / name};
      append(command, options);
      const CommandResult suite = run_command(command);
      fmt::print("{}\n", suite.out);
      if (suite.status != 0) {
        throw std::runtime_error(suite.err);
      }
    }
    score.add_suite(results / name);
  }
  fmt::print("{}", score.text());
  return score.meets_targets() ? 0 : 1;
}

}  // namespace
}  // namespace cuperturb::testing

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs(cuperturb::testing::usage, stderr);
    return 2;
  }
  try {
    return cuperturb::testing::run_scorecard(argv[1], std::filesystem::absolute(argv[2]));
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "scorecard: %s\n", problem.what());
    return 2;
  }
}
