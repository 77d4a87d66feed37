// Simulated jobs with steps, on hosts that change their speed, through the real decision code.
// The sizes of the noise are those in docs/results.md.
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <random>

#include "analysis/checks/check.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/statistics/scaled.hpp"

namespace cuperturb::testing {
namespace {

constexpr int steps_in_a_run = 40;
constexpr double process_deviation = 0.03;
constexpr double step_deviation = 0.05;
constexpr double step_autocorrelation = 0.8;
constexpr double largest_jump = 1.68;

enum class Weather { steady, drifting, jumping, contended };

/// One machine through the runs of one experiment. Speeds are logarithms.
class SimulatedHost {
 public:
  SimulatedHost(Weather weather, std::uint64_t seed)
      : weather_(weather), random_(seed), probe_gain_(uniform(1.2, 2.2)) {}

  /// `cost` is the profiler's factor on the whole step.
  Run run(double cost, const Conditions& conditions) {
    // Starting a job takes longer than its steps.
    for (int idle = 0; idle < 2 * steps_in_a_run; ++idle) {
      advance();
    }
    const double process = normal(process_deviation) + std::log(cost);
    double noise = normal(step_deviation);
    const Script job = [&](ScriptedProcess& script) {
      for (int step = 0; step < steps_in_a_run; ++step) {
        advance();
        noise = step_autocorrelation * noise +
                normal(step_deviation * std::sqrt(1 - std::pow(step_autocorrelation, 2)));
        const double length = 1.5e6 * std::exp(process + slowness_ + noise);
        script.wait_for_cpu(std::llround(length * crowding_));
        // The step's last kernel and its launches take 220 µs.
        training_step(script, std::llround(length - 220e3),
                      std::llround(5e3 * std::exp(slowness_ / probe_gain_ + normal(0.01))));
      }
    };
    return run_script(job, conditions);
  }

 private:
  double normal(double deviation) { return std::normal_distribution(0.0, deviation)(random_); }
  double uniform(double least, double most) {
    return std::uniform_real_distribution(least, most)(random_);
  }

  void advance() {
    const bool changes = uniform(0, 2 * steps_in_a_run) < 1;
    if (weather_ == Weather::drifting) {
      slowness_ += normal(0.015);
    } else if (weather_ == Weather::jumping && changes) {
      slowness_ = slowness_ > 0 ? 0 : std::log(uniform(1.2, largest_jump));
    } else if (weather_ == Weather::contended && changes) {
      crowding_ = crowding_ > 0 ? 0 : uniform(0.2, 1);
    }
  }

  Weather weather_;
  std::mt19937_64 random_;
  double probe_gain_;
  double slowness_ = 0;
  double crowding_ = 0;  ///< The time without a CPU, over the time with one.
};

/// `costs` has the profiler's cost in each round.
std::vector<Verdict> simulated_verdicts(Weather weather, std::uint64_t seed,
                                        const std::vector<double>& costs) {
  SimulatedHost host(weather, seed);
  std::vector<Sample> samples;
  const auto add = [&](const Arm& arm, int round, double cost) {
    samples.push_back(measure_run(
        host.run(cost, {.recorded = arm.role == Role::reference, .jitter = 0}), scripted_command));
    samples.back().arm = arm;
    samples.back().round = round;
  };
  for (int round = 1; round <= std::ssize(costs); ++round) {
    add({Role::baseline}, round, 1);
    add({Role::profiled, 0}, round, costs[round - 1]);
  }
  add({Role::reference}, 1, 1);
  const Experiment plan =
      ScriptedExperiment{.program = {}, .rounds = static_cast<int>(costs.size())}.plan();
  return judge(compare_arms(plan, samples, 0));
}

/// The share of experiments that find `kind`, or anything.
double share_finding(Weather weather, const std::vector<double>& costs, int experiments,
                     std::optional<FindingKind> kind = {}) {
  experiments = scaled(experiments);
  double finding = 0;
  for (int seed = 0; seed < experiments; ++seed) {
    finding += std::ranges::any_of(simulated_verdicts(weather, seed, costs),
                                   [kind](const Verdict& verdict) {
                                     return verdict.status == Status::found &&
                                            kind.value_or(verdict.kind) == verdict.kind;
                                   })
                   ? 1
                   : 0;
  }
  BOOST_TEST_MESSAGE("host " << static_cast<int>(weather) << ", " << costs.size() << " rounds at "
                             << costs.back() << ": " << finding << " of " << experiments);
  return finding / experiments;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(jobs_with_steps)

BOOST_AUTO_TEST_CASE(no_host_gives_more_than_one_false_finding_in_a_hundred) {
  for (const Weather weather :
       {Weather::steady, Weather::drifting, Weather::jumping, Weather::contended}) {
    BOOST_TEST(share_finding(weather, {1}, 400) <= 0.01);
    BOOST_TEST(share_finding(weather, {1, 1, 1}, 100) <= 0.01);
  }
}

BOOST_AUTO_TEST_CASE(one_pair_finds_forty_percent_on_a_steady_host) {
  BOOST_TEST(share_finding(Weather::steady, {1.4}, 200, FindingKind::slowdown) >= 0.9);
}

BOOST_AUTO_TEST_CASE(one_odd_run_does_not_hide_what_the_others_agree_on) {
  BOOST_TEST(share_finding(Weather::steady, {0.8, 1.4, 1.4}, 100, FindingKind::slowdown) >= 0.9);
  BOOST_TEST(share_finding(Weather::steady, {5, 1, 1}, 100) <= 0.01);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
