#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <span>

#include "tests/correction/score/cells.hpp"

int main(int argc, char** argv) try {
  using cuperturb::testing::RebuiltCell;
  if (argc < 2) {
    std::fputs(
        "Usage: rebuilt_score EXPERIMENT...\n"
        "Rebuilds the workloads' timelines from the recorder's and nsys's profiles, and prints by "
        "how\n"
        "many percent they miss the kernels' own clocks in unprofiled runs.\n",
        stderr);
    return 2;
  }
  fmt::print("{:28}{:14}{:>9}{:>9}{:>9}{:>9}{:>9}\n", "", "", "profile", "span", "at once", "busy",
             "waits");
  for (const char* experiment : std::span(argv + 1, argv + argc)) {
    for (const RebuiltCell& cell : cuperturb::testing::rebuilt_cells(experiment)) {
      fmt::print("{:27} {:14}{:+9.1f}{:+9.1f}{:+9.1f}{:+9.1f}{:9.1f}  {}{}\n", cell.workload,
                 cell.profiler, 100 * cell.profiled.span, 100 * cell.rebuilt.span,
                 100 * cell.rebuilt.at_once, 100 * cell.rebuilt.busy, 100 * cell.wait_error,
                 !cell.is_paired               ? "other work"
                 : cell.rebuilt.is_on_target() ? "on target"
                                               : "off target",
                 cell.is_trusted() ? "" : ", refused");
    }
  }
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "rebuilt_score: %s\n", problem.what());
  return 2;
}
