// Which part of a scripted program's time is allowed the host's drift.
#include "analysis/study/upgrade/upgrade.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(samples)

namespace {

/// Of a program whose time is half kernels and half copies.
double host_share_with(CopyDirection direction) {
  const ScriptedExperiment experiment{in_steps([direction](ScriptedProcess& process) {
    process.launch(1, {.duration = 2 * millisecond});
    process.copy_async(1, {.duration = 2 * millisecond, .direction = direction});
  })};
  return series_of(experiment.plan(), experiment.samples()).front().host_share;
}

}  // namespace

BOOST_AUTO_TEST_CASE(copies_drift_with_the_host_unless_they_stay_on_the_gpu) {
  BOOST_CHECK_CLOSE(host_share_with(CopyDirection::to_host), 0.5, 5);
  BOOST_CHECK_CLOSE(host_share_with(CopyDirection::to_device), 0.5, 5);
  BOOST_TEST(host_share_with(CopyDirection::on_device) < 0.05);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
