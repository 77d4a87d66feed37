#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <exception>
#include <map>
#include <span>

#include "tests/correction/score/cells.hpp"

int main(int argc, char** argv) try {
  using cuperturb::testing::RebuiltCell;
  if (argc < 2) {
    std::fputs(
        "Usage: rebuilt_score EXPERIMENT...\n"
        "Rebuilds the workloads' timelines from the recorder's and nsys's profiles, and prints\n"
        "by how many percent they miss the kernels' own clocks in unprofiled runs.\n",
        stderr);
    return 2;
  }
  constexpr std::array grades{"on target", "off where nothing is claimed", "OFF TARGET", "refused",
                              "other work"};
  std::map<std::size_t, int> counts;
  fmt::print("{:42}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}\n", "", "profile", "span", "at once", "busy",
             "lengths", "waits");
  for (const char* experiment : std::span(argv + 1, argv + argc)) {
    for (const RebuiltCell& cell : cuperturb::testing::rebuilt_cells(experiment)) {
      const auto grade = static_cast<std::size_t>(cell.grade());
      ++counts[grade];
      fmt::print("{:27} {:14}{:+9.1f}{:+9.1f}{:+9.1f}{:+9.1f}{:+9.1f}{:9.1f}  {}\n", cell.workload,
                 cell.profiler, 100 * cell.profiled.span, 100 * cell.rebuilt.span,
                 100 * cell.rebuilt.at_once, 100 * cell.rebuilt.busy,
                 100 * cell.rebuilt.kernel_time, 100 * cell.wait_error, grades.at(grade));
    }
  }
  fmt::print("\n");
  for (const auto& [grade, count] : counts) {
    fmt::print("{:4} {}\n", count, grades.at(grade));
  }
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "rebuilt_score: %s\n", problem.what());
  return 2;
}
