// Trials drawn from the real runs of one driver, on a host whose calls swung by a half.
#include <random>

#include "analysis/model/lists.hpp"
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

constexpr int draws = 1000;
constexpr const char* memset_call = "cuMemsetD8Async";

/// Whole runs are drawn with replacement, so a round's two runs share nothing.
SmallResult resampled(SmallResult side, std::mt19937_64& random) {
  std::vector<Series>& all = side.workloads.front().series;
  std::vector<std::size_t> order(all.front().samples.size());
  std::ranges::generate(order, [&] { return random() % order.size(); });
  const auto reorder = [&order](std::vector<double>& samples) {
    samples = transformed(order, [&samples](std::size_t run) { return samples.at(run); });
  };
  std::ranges::for_each(all, reorder, &Series::samples);
  reorder(side.workloads.front().host_probes);
  return side;
}

/// Of `draws` trials with these factors on the memset and on all other calls.
int trials_that(const auto& test, double on_memset, double on_others) {
  SmallResult runs = visit("planted-call/trial-3");
  runs.candidates.clear();
  runs.workloads = {named(runs.workloads, call_workload)};
  std::erase_if(runs.workloads.front().series,
                [](const Series& series) { return series.measure != Measure::call; });
  int count = 0;
  for (int seed = 0; seed < draws; ++seed) {
    std::mt19937_64 random(seed);
    const SmallResult installed = resampled(runs, random);
    SmallResult tried = resampled(runs, random);
    tried.driver = "tried";
    scale(tried, call_workload, Measure::call, on_others);
    scale(tried, call_workload, Measure::call, on_memset / on_others, memset_call);
    count += test(compared(installed, tried)) ? 1 : 0;
  }
  BOOST_TEST_MESSAGE(on_memset << " and " << on_others << ": " << count << " of " << draws);
  return count;
}

bool blames_the_memset(const Report& report) {
  return contains(harm_in(report), memset_call);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(busy_host)

BOOST_AUTO_TEST_CASE(five_real_trials_name_what_was_planted_and_no_other_call) {
  for (const std::string number : {"1", "2", "3", "4", "5"}) {
    BOOST_TEST_INFO_SCOPE("trial " << number);
    const Report report = analyze(visit_file("planted-call/trial-" + number));
    BOOST_TEST(contains(harm_in(report), "concurrent-kernels kernel cuperturb::workloads::spin"));
    for (const Change& change : report.upgrade->changes) {
      if (change.workload == call_workload) {
        BOOST_TEST((change.status == Status::found) == (change.subject == memset_call),
                   change.subject);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_finding_of_a_trial_names_the_driver_that_it_is_about) {
  const Report report = analyze(visit_file("busy-machine/trial-1"));
  const auto finding = std::ranges::find(report.findings, Status::found, &Finding::status);
  BOOST_TEST_REQUIRE((finding != report.findings.end()));
  const std::string& driver = change_in(report, call_workload, memset_call).driver;
  BOOST_TEST(finding->summary.starts_with("With driver " + driver + ": " + memset_call));
}

BOOST_AUTO_TEST_CASE(a_host_that_changes_its_speed_neither_fails_the_gate_nor_hides_a_fault) {
  const SmallResult first = visit("busy-machine/first");
  BOOST_TEST(gate_status(compared(first, visit("busy-machine/later"))) == 0);
  const Report slower_host = compared(visit("busy-machine/later"), visit("busy-machine/again"));
  BOOST_TEST(gate_status(slower_host) == 3);
  BOOST_TEST(contains(slower_host.warnings.at(0), "did not keep its speed"));
  const Report planted = compared(first, visit("busy-machine/planted"));
  BOOST_TEST(gate_status(planted) == 3);
  BOOST_TEST(name_of(change_in(planted, call_workload, "cuLaunchKernel").direction) == "worse");
}

BOOST_AUTO_TEST_CASE(a_call_that_parts_from_the_others_does_not_pass_without_probes) {
  SmallResult trial = visit("planted-call/trial-2");
  trial.workloads = {named(trial.workloads, call_workload)};
  trial.workloads.front().host_probes.clear();
  SmallResult& planted = trial.candidates.at(0);
  planted.workloads = {named(planted.workloads, call_workload)};
  const Report report = compared(trial, planted);
  BOOST_TEST(name_of(change_in(report, call_workload, memset_call).direction) == "worse");
  BOOST_TEST(gate_status(report) == 3);
}

BOOST_AUTO_TEST_CASE(a_tenth_in_one_call_is_found) {
  BOOST_TEST(trials_that(blames_the_memset, 1.1, 1) >= draws * 9 / 10);
}

BOOST_AUTO_TEST_CASE(an_equal_driver_is_not_blamed) {
  const auto blames = [](const Report& report) { return !harm_in(report).empty(); };
  BOOST_TEST(trials_that(blames, 1, 1) <= draws / 100);
}

BOOST_AUTO_TEST_CASE(nor_is_a_call_because_the_others_are_faster) {
  BOOST_TEST(trials_that(blames_the_memset, 1, 0.9) <= draws / 100);
}

BOOST_AUTO_TEST_CASE(a_tenth_in_all_calls_is_not_taken_for_the_host) {
  const auto clears = [](const Report& report) {
    return change_in(report, call_workload, memset_call).status == Status::ruled_out;
  };
  BOOST_TEST(trials_that(clears, 1.1, 1.1) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
