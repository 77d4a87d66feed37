// For the figures: analysis_test --run_test=recorded_noise --log_level=message
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "tests/analysis/noise_simulation.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(recorded_noise)

using enum FindingKind;

const std::array<std::pair<NoisyProgram, const char*>, 3> noisy_programs{{
    {NoisyProgram::host_only, "host only"},
    {NoisyProgram::four_streams, "four streams"},
    {NoisyProgram::launch_bound, "launch-bound"},
}};

SimulationResult logged(const char* name, const NoiseSimulation& simulation,
                        const std::vector<NoiseRow>& rows) {
  SimulationResult result = simulate(simulation, rows);
  BOOST_TEST_MESSAGE(fmt::format(
      "{} rows, {}, ratio {:.2f}, profilers {}: of {} experiments, {} find anything; slowdown "
      "found "
      "{}, ruled out {}; speedup found {}; launch-overhead found {}; {:.1f} rounds",
      rows.size(), name, simulation.true_ratio, simulation.profilers, simulation.experiments,
      result.with_any_finding, result.found.count(slowdown), result.ruled_out.count(slowdown),
      result.found.count(speedup), result.found.count(launch_overhead), result.mean_rounds));
  return result;
}

BOOST_AUTO_TEST_CASE(identical_arms_give_a_finding_in_at_most_one_experiment_of_a_hundred) {
  const std::vector<NoiseRow> identical = read_noise("identical-runs.csv");
  std::vector<NoiseRow> bare = read_noise("interleaved-arms.csv");
  std::erase_if(bare, [](const NoiseRow& row) { return !row.arm.starts_with("bare"); });
  BOOST_TEST_REQUIRE(identical.size() == 200U);
  BOOST_TEST_REQUIRE(bare.size() == 40U);
  for (const auto& [program, name] : noisy_programs) {
    BOOST_TEST(logged(name, {program, 1}, identical).with_any_finding <= 10);
    BOOST_TEST(logged(name, {program, 3}, identical).with_any_finding <= 10);
    BOOST_TEST(logged(name, {program, 1}, bare).with_any_finding <= 10);
  }
}

BOOST_AUTO_TEST_CASE(identical_arms_are_cleared_where_the_noise_allows) {
  const std::vector<NoiseRow> rows = read_noise("identical-runs.csv");
  BOOST_TEST(simulate({NoisyProgram::host_only, 1, 1, 200}, rows).ruled_out.count(slowdown) >=
             190U);
  BOOST_TEST(simulate({NoisyProgram::four_streams, 1, 1, 200}, rows).mean_rounds == 5);
}

BOOST_AUTO_TEST_CASE(a_change_of_a_tenth_is_found_and_never_ruled_out) {
  const std::vector<NoiseRow> rows = read_noise("identical-runs.csv");
  for (const auto& [program, name] : noisy_programs) {
    const SimulationResult slower = logged(name, {program, 3, 1.1, 200}, rows);
    BOOST_TEST(slower.found.count(slowdown) >= 190U);
    BOOST_TEST(slower.ruled_out.count(slowdown) == 0U);
    BOOST_TEST(slower.found.count(serialization) == 0U);
    BOOST_TEST(logged(name, {program, 1, 0.9, 200}, rows).found.count(speedup) >= 190U);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
