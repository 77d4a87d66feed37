// For the figures: statistics_test --log_level=message. After that, `-- N` makes N times as many
// experiments.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "tests/statistics/noise_simulation.hpp"
#include "tests/statistics/scaled.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(simulated_experiments)

using enum FindingKind;
using enum NoisyProgram;

// With few rows, the luck of the sequence would show in every experiment.
constexpr std::size_t generated_rows = 100000;

struct Noise {
  const char* name;
  std::vector<NoiseRow> rows;
};

Noise recorded_noise() {
  Noise noise{"recorded", read_noise("identical-runs.csv")};
  BOOST_TEST_REQUIRE(noise.rows.size() == 200U);
  return noise;
}

Noise interleaved_noise() {
  Noise noise{"recorded between other arms", read_noise("interleaved-arms.csv")};
  std::erase_if(noise.rows, [](const NoiseRow& row) { return !row.arm.starts_with("bare"); });
  BOOST_TEST_REQUIRE(noise.rows.size() == 40U);
  return noise;
}

std::vector<Noise> generated_noises() {
  return {{"drifting", generate_noise(NoiseShape::drifting, generated_rows)},
          {"two-humped", generate_noise(NoiseShape::two_humped, generated_rows)},
          {"heavy-tailed", generate_noise(NoiseShape::heavy_tailed, generated_rows)}};
}

/// What the experiments gave, as shares of their number.
class Rates {
 public:
  Rates(const Noise& noise, NoiseSimulation simulation) {
    constexpr std::array program_names{"host only", "four streams", "launch-bound", "printing"};
    experiments_ = simulation.experiments = scaled(simulation.experiments);
    result_ = simulate(simulation, noise.rows);
    BOOST_TEST_MESSAGE(fmt::format(
        "{}, {}, ratio {:.2f}, profilers {}: of {} experiments of {:.1f} rounds, {} find anything; "
        "slowdown found {}, ruled out {}, covered {}; speedup found {}; launch-overhead found {}, "
        "covered {}",
        noise.name, program_names.at(static_cast<std::size_t>(simulation.program)),
        simulation.true_ratio, simulation.profilers, experiments_, result_.mean_rounds,
        result_.with_any_finding, result_.found.count(slowdown), result_.ruled_out.count(slowdown),
        result_.covered.count(slowdown), result_.found.count(speedup),
        result_.found.count(launch_overhead), result_.covered.count(launch_overhead)));
  }

  [[nodiscard]] double any_finding() const { return result_.with_any_finding / experiments_; }
  [[nodiscard]] double found(FindingKind kind) const { return share(result_.found, kind); }
  [[nodiscard]] double ruled_out(FindingKind kind) const { return share(result_.ruled_out, kind); }
  [[nodiscard]] double covered(FindingKind kind) const { return share(result_.covered, kind); }
  [[nodiscard]] double mean_rounds() const { return result_.mean_rounds; }

 private:
  [[nodiscard]] double share(const std::multiset<FindingKind>& kinds, FindingKind kind) const {
    return static_cast<double>(kinds.count(kind)) / experiments_;
  }

  SimulationResult result_;
  double experiments_ = 0;
};

void check_identical_arms(const Noise& noise, const NoiseSimulation& simulation) {
  const Rates rates(noise, simulation);
  BOOST_TEST_INFO_SCOPE(noise.name);
  BOOST_TEST(rates.any_finding() <= 0.01);
  BOOST_TEST(rates.covered(slowdown) >= 0.95);
}

BOOST_AUTO_TEST_CASE(identical_arms_give_a_finding_once_in_a_hundred_at_most_on_recorded_noise) {
  for (const NoisyProgram program : {host_only, four_streams, printing}) {
    check_identical_arms(recorded_noise(), {program, 1});
    check_identical_arms(recorded_noise(), {program, 3});
    check_identical_arms(interleaved_noise(), {program, 1});
  }
}

BOOST_AUTO_TEST_CASE(and_on_drifting_two_humped_and_heavy_tailed_noise) {
  for (const Noise& noise : generated_noises()) {
    check_identical_arms(noise, {host_only, 1});
    check_identical_arms(noise, {host_only, 3});
    check_identical_arms(noise, {launch_bound, 1, 1, 500});
  }
}

// Five rounds in which every baseline run falls in one hump and every profiled run in the other
// look just like a real change, so this needs the later first look. A suite runs seven rounds.
BOOST_AUTO_TEST_CASE(and_with_many_profilers_on_two_humped_noise) {
  const Noise noise{"two-humped", generate_noise(NoiseShape::two_humped, generated_rows)};
  check_identical_arms(noise, {.profilers = 5});
  BOOST_TEST(Rates(noise, {.profilers = 5, .rounds = 7}).any_finding() <= 0.01);
}

BOOST_AUTO_TEST_CASE(identical_arms_are_cleared_where_the_noise_allows) {
  BOOST_TEST(Rates(recorded_noise(), {host_only, 1, 1, 200}).ruled_out(slowdown) >= 0.95);
  BOOST_TEST(Rates(recorded_noise(), {four_streams, 1, 1, 200}).mean_rounds() == 5);
}

BOOST_AUTO_TEST_CASE(intervals_cover_a_real_change_though_experiments_stop_when_they_are_sure) {
  std::vector<Noise> noises = generated_noises();
  noises.push_back(recorded_noise());
  for (const Noise& noise : noises) {
    BOOST_TEST_INFO_SCOPE(noise.name);
    // At the threshold, stopping favours the luckiest samples most.
    BOOST_TEST(Rates(noise, {host_only, 1, 1.05}).covered(slowdown) >= 0.95);
    BOOST_TEST(Rates(noise, {launch_bound, 1, 1.2, 400}).covered(launch_overhead) >= 0.95);
  }
}

BOOST_AUTO_TEST_CASE(a_change_of_a_tenth_is_found_and_not_ruled_out) {
  for (const NoisyProgram program : {host_only, four_streams, launch_bound}) {
    const Rates slower(recorded_noise(), {program, 3, 1.1, 200});
    BOOST_TEST(slower.found(slowdown) >= 0.95);
    BOOST_TEST(slower.ruled_out(slowdown) <= 0.01);
    BOOST_TEST(slower.found(serialization) == 0);
    BOOST_TEST(Rates(recorded_noise(), {program, 1, 0.9, 200}).found(speedup) >= 0.95);
  }
}

BOOST_AUTO_TEST_CASE(a_tenth_more_launch_cost_is_named_as_such_within_thirty_rounds) {
  for (const std::size_t profilers : {1, 3}) {
    const Rates rates(recorded_noise(), {launch_bound, profilers, 1.1});
    BOOST_TEST(rates.found(launch_overhead) >= 0.95);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
