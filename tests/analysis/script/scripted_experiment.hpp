// Runs a script in every arm of an experiment, and hands the runs to the real analysis:
//
//   const Report report = ScriptedExperiment{script, {.kernels_take_turns = true}}.report();
//   BOOST_TEST(is_found(report, FindingKind::serialization));
#pragma once

#include <functional>
#include <vector>

#include "analysis/measure/program.hpp"
#include "analysis/model/sample.hpp"
#include "tests/analysis/script/scripted_process.hpp"

namespace cuperturb::testing {

struct ScriptedExperiment {
  Script program;
  Conditions profiled{};
  /// Sees each run before the analysis does, to lose or damage evidence.
  std::function<void(const Arm&, Run&)> tamper{};
  Script profiled_program{};  ///< If set, what the program does under the profiler instead.
  Conditions baseline{};      ///< Reference runs are these, traced().
  int rounds = 5;
  std::uint64_t seed = 0;
  ProfilerWindow window{};

  [[nodiscard]] Experiment plan() const;
  /// The first two rounds also have a reference run, and a canary run for each side.
  [[nodiscard]] std::vector<Sample> samples() const;
  [[nodiscard]] Report report() const;
};

/// What the canary finds under `conditions`.
std::vector<CanaryProbe> canary_probes_under(const Conditions& conditions);

}  // namespace cuperturb::testing
