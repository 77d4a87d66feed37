// Simulated experiments: scripted programs that take the times of tests/data/noise, put through
// the real detectors and the real stopping rule.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/digest/run_digest.hpp"

namespace cuperturb::testing {

/// One process, as a row of the recorded noise gives it.
struct NoiseRow {
  std::string arm;  ///< Empty if the file has only one.
  double process_s = 0;
  double four_streams_ms = 0;
  double launch_us = 0;
  double graph_launch_us = 0;
  double graph_us = 0;
};

std::vector<NoiseRow> read_noise(const std::string& file_name);

enum class NoisyProgram {
  host_only,     ///< Takes process_s.
  four_streams,  ///< Bursts of kernels and copies that take four_streams_ms.
  launch_bound,  ///< Short kernels, at launch_us each; prints the graph figures as two metrics.
};

struct NoiseSimulation {
  NoisyProgram program = NoisyProgram::host_only;
  std::size_t profilers = 1;
  double true_ratio = 1;  ///< Of every profiled time to its baseline.
  int experiments = 1000;
};

struct SimulationResult {
  int with_any_finding = 0;
  /// These count experiments by what they say of the first profiler.
  std::multiset<FindingKind> found;
  std::multiset<FindingKind> ruled_out;
  double mean_rounds = 0;
};

/// Each experiment takes consecutive rows from a seeded start, so that their drift is kept, and
/// gives them to its arms in a new order each round. It ends before it would use a row twice.
SimulationResult simulate(const NoiseSimulation& simulation, const std::vector<NoiseRow>& rows);

}  // namespace cuperturb::testing
