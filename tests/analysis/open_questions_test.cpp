// Which start follows the first two of a job. Live runs cannot pin that: it depends on the host.
#include "analysis/study/open_questions.hpp"

#include "analysis/model/names.hpp"
#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
namespace {

/// A job's first two starts, in which the canary has probed, and those that it makes after them.
class JobStarts {
 public:
  explicit JobStarts(ScriptedExperiment script) {
    script.rounds = 1;
    plan_ = script.plan();
    all_ = script.samples();
    made_ = {stored({Role::baseline}), stored({Role::profiled, 0})};
    made_[0].canary_probes = canary_probes_under(script.baseline);
    made_[1].canary_probes = canary_probes_under(script.profiled);
  }

  void lose_probes() {
    for (Sample& run : made_) {
      run.canary_probes.clear();
    }
  }

  /// Makes them, and names their roles.
  std::string further_starts() {
    std::string roles;
    while (const auto arm = most_useful_start(plan_, made_, 0)) {
      made_.push_back(stored(*arm));
      roles += (roles.empty() ? "" : " ") + std::string(role_names.of(arm->role));
    }
    return roles;
  }

  [[nodiscard]] Report report() const { return report_of(study_experiment(plan_, made_)); }

 private:
  [[nodiscard]] const Sample& stored(const Arm& arm) const {
    return *std::ranges::find(all_, arm, &Sample::arm);
  }

  Experiment plan_;
  std::vector<Sample> all_;
  std::vector<Sample> made_;
};

/// In one of its waits the thread loses its CPU for `stall`.
Script host_bound_job(Nanoseconds stall = 0) {
  return [stall](ScriptedProcess& process) {
    for (int step = 0; step < 150; ++step) {
      process.probe_host();
      for (std::uint32_t blocks = 1; blocks <= 8; ++blocks) {
        process.compute(80 * microsecond);
        process.launch(1, {.duration = 20 * microsecond, .blocks = blocks});
      }
      process.wait_for_all();
      process.lengthen_last_call(step == 70 ? stall : 0);
    }
  };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(open_questions)

BOOST_AUTO_TEST_CASE(a_slower_host_takes_no_third_start) {
  JobStarts job({host_bound_job(), {.host_stretch = 12}});
  BOOST_TEST(job.further_starts() == "");
  BOOST_TEST(is_found(job.report(), FindingKind::slowdown));
  BOOST_TEST(is_ruled_out(job.report(), FindingKind::serialization));
}

BOOST_AUTO_TEST_CASE(a_stalled_wait_takes_a_reference_and_blames_nothing_on_the_gpu) {
  JobStarts job({host_bound_job(), {.host_stretch = 12}, {}, host_bound_job(12 * millisecond)});
  BOOST_TEST(is_inconclusive(job.report(), FindingKind::serialization));
  BOOST_TEST(job.further_starts() == "reference");
  const Report report = job.report();
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  for (const FindingKind kind :
       {FindingKind::serialization, FindingKind::overlap_loss, FindingKind::kernel_time}) {
    BOOST_TEST(is_not_applicable(report, kind));
  }
}

BOOST_AUTO_TEST_CASE(without_probes_the_canary_goes_first_and_may_be_enough) {
  JobStarts slower({host_bound_job(), {.host_stretch = 12}});
  slower.lose_probes();
  BOOST_TEST(slower.further_starts() == "canary");

  JobStarts serialized({concurrent_kernels(), {.kernels_take_turns = true}});
  serialized.lose_probes();
  BOOST_TEST(serialized.further_starts() == "canary canary reference");
  BOOST_TEST(is_found(serialized.report(), FindingKind::serialization));
}

BOOST_AUTO_TEST_CASE(the_offer_of_a_reference_asks_for_a_round_more_than_there_is) {
  const ScriptedExperiment script{.program = host_bound_job(), .rounds = 2};
  Experiment plan = script.plan();
  plan.is_job = true;
  plan.finished_rounds = 2;
  std::vector<Sample> runs = script.samples();
  std::erase_if(runs, [](const Sample& run) { return run.arm.role == Role::reference; });
  const Report report = report_of(study_experiment(plan, runs));
  BOOST_TEST(report.warnings.back().ends_with("--runs 3' adds a reference run."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
