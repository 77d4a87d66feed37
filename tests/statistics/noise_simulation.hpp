// Simulated experiments: scripted programs that take their times from rows of noise, put through
// the real checks and the real stopping rule.
#pragma once

#include <set>
#include <vector>

#include "analysis/model/sample.hpp"
#include "tests/statistics/noise.hpp"

namespace cuperturb::testing {

enum class NoisyProgram {
  host_only,     ///< Takes process_s.
  four_streams,  ///< Bursts of kernels and copies that take four_streams_ms.
  launch_bound,  ///< Short kernels, at launch_us each. A profiler changes only that cost.
  printing,      ///< The same, and it prints the graph figures as two metrics.
};

struct NoiseSimulation {
  NoisyProgram program = NoisyProgram::host_only;
  std::size_t profilers = 1;
  double true_ratio = 1;  ///< Of the profiled time, or launch cost, to its baseline.
  int experiments = 1000;
  std::optional<int>
      rounds{};  ///< As with --runs. Without it, an experiment stops when it is sure.
};

struct SimulationResult {
  int with_any_finding = 0;
  /// These count experiments by what they say of the first profiler.
  std::multiset<FindingKind> found;
  std::multiset<FindingKind> ruled_out;
  std::multiset<FindingKind> covered;  ///< The interval of its first evidence holds the true ratio.
  double mean_rounds = 0;
};

/// Each experiment takes consecutive rows from a seeded start, so that their drift is kept, and
/// gives them to its arms in a new order each round. It ends before it would use a row twice.
SimulationResult simulate(const NoiseSimulation& simulation, const std::vector<NoiseRow>& rows);

}  // namespace cuperturb::testing
