// Rebuilt timelines of real runs, against the clocks of their own kernels and their own waits.
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <map>
#include <set>

#include "analysis/measure/correction/correction.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/read/native/kept_profile.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/correction/corrected_profile.hpp"
#include "tests/correction/score/cells.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(workloads_are_rebuilt_well_or_refused) {
  std::set<std::string> refused;
  int trusted = 0;
  for (const char* name : {"controls/01-shared", "controls/02-event-queue",
                           "controls/03-launch-blocking", "quick/01-shared", "deep-queue"}) {
    for (const RebuiltCell& cell : rebuilt_cells(std::filesystem::path(RECORDINGS) / name)) {
      const std::string label = cell.workload + " under " + cell.profiler;
      BOOST_TEST((cell.grade() == Grade::on_target || cell.grade() == Grade::refused), label);
      trusted += cell.is_trusted ? 1 : 0;
      if (!cell.is_trusted) {
        refused.insert(label);
      }
    }
  }
  BOOST_TEST(trusted == 41);
  const std::set<std::string> expected{
      "dependent-launch under cupti-serial", "dependent-launch under legacy",
      "graph-replay under cupti-serial", "rendezvous under legacy"};
  BOOST_TEST(refused == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_miss_is_excused_only_where_nothing_is_claimed) {
  const auto grade_of = [](Misses misses, bool whole_graphs, bool short_kernels) {
    return RebuiltCell{"", "", true, {}, misses, 0, true, whole_graphs, short_kernels}.grade();
  };
  BOOST_TEST((grade_of({.span = 0.02, .at_once = -0.04}, true, true) == Grade::on_target));
  BOOST_TEST((grade_of({.at_once = -0.75}, true, false) == Grade::unclaimed));
  BOOST_TEST((grade_of({.busy = 1.1}, false, true) == Grade::unclaimed));
  BOOST_TEST((grade_of({.at_once = -0.75}, false, true) == Grade::off_target));
  BOOST_TEST((grade_of({.busy = 0.06}, false, false) == Grade::off_target));
  BOOST_TEST((grade_of({.span = 0.04}, true, true) == Grade::off_target));
}

BOOST_AUTO_TEST_CASE(a_profile_that_the_canary_probed_meets_a_plain_run_that_it_probed) {
  const CorrectedProfile corrected({.experiment = std::filesystem::path(JOBS) / "two-rounds"});
  BOOST_TEST_REQUIRE((corrected.outcome() == CorrectedProfile::Outcome::trusted));
  // By the job's own clock in the first round. In the second, a step takes 410 µs.
  BOOST_CHECK_CLOSE(corrected.as_rebuilt().step_ns.value(), 466'000, 1);
}

BOOST_AUTO_TEST_CASE(a_job_whose_graph_was_traced_by_nodes_gets_its_own_step) {
  const CorrectedProfile corrected({.experiment = std::filesystem::path(JOBS) / "graph-decoding"});
  BOOST_TEST_REQUIRE((corrected.outcome() == CorrectedProfile::Outcome::trusted));
  BOOST_TEST(corrected.errors().share().value() < 0.03);
  // By the job's own clock in the unprofiled run.
  BOOST_CHECK_CLOSE(corrected.as_rebuilt().step_ns.value(), 477'000, 1);
}

BOOST_AUTO_TEST_CASE(the_waits_of_real_jobs_are_predicted) {
  const std::filesystem::path jobs = JOBS;
  for (const auto& [name, traced, plain] : {std::tuple("resnet", "003-reference", "001-baseline"),
                                            {"own-profiler", "005-reference", "004-baseline"}}) {
    const std::vector<std::string> command = read_experiment(jobs / name).command;
    const Run reference = read_run(jobs / name / "runs" / traced);
    const Run baseline = read_run(jobs / name / "runs" / plain);
    const Trace profile = witnessed_processes(find_program(reference, command)).at(0).trace;
    const Trace unprofiled(busiest_process(find_program(baseline, command))->timeline);
    const Nanoseconds settled_at =
        end_of_warm_up(measure_steps(unprofiled, Places(unprofiled), false));
    const Twins twins = find_twins(profile, unprofiled.host(), {.settled_at = settled_at});
    BOOST_TEST_REQUIRE(!twins.difference, name);
    const WaitErrors errors = correct_profile(profile, unprofiled.host(), twins, settled_at).errors;
    BOOST_TEST_MESSAGE(name << ": " << errors.waits << " waits, " << errors.share().value());
    BOOST_TEST(errors.waits >= 40U, name);
    BOOST_TEST(errors.share().value() < 0.03, name);
  }
}

BOOST_AUTO_TEST_CASE(without_nsys_what_the_experiment_kept_is_corrected) {
  namespace fs = std::filesystem;
  // Ten steps of the reference run stand in for what is kept of a report.
  const ScratchFolder experiment;
  fs::copy(fs::path(JOBS) / "own-profiler", experiment.path(), fs::copy_options::recursive);
  const fs::path folder = experiment / "runs/003-profiled-p1";
  fs::remove_all(folder);
  fs::rename(experiment / "runs/005-reference", folder);
  const Run run = read_run(folder);
  const Trace trace =
      witnessed_processes(find_program(run, read_experiment(experiment.path()).command))
          .at(0)
          .trace;
  const Steps steps = measure_steps(trace, Places(trace), false).at(0);
  const Window window{steps.blocks.at(40).first_step.begin, steps.blocks.at(50).first_step.begin};
  ProcessTrace kept;
  kept.source = format::Source::profiler;
  kept.pid = run.traces.at(0).pid;
  kept.parent_pid = run.traces.at(0).parent_pid;
  kept.opened = window.begin;
  kept.notices = {{format::NoticeCode::attached, "nsys"}};
  kept.timeline.names = trace.gpu()->names;
  for (const HostCall& call : trace.host().calls) {
    for (const Operation* work : window.holds(call.begin) ? trace.work_of(call) : Operations{}) {
      kept.timeline.operations.emplace_back(*work).correlation = call.correlation;
      kept.closed = call.end;
    }
  }
  fs::remove(folder / "recorder-1666.cptrace");
  write_file(folder / "profiler-1666.cptrace", kept_profile_bytes(kept));
  write_file(folder / "nsys.nsys-rep", "NVIDIA Tegra Profiler Report");

  const CorrectedProfile corrected({.experiment = experiment.path()});
  BOOST_TEST_REQUIRE((corrected.outcome() == CorrectedProfile::Outcome::trusted));
  BOOST_CHECK_CLOSE(corrected.as_rebuilt().span_ns / 1e6, 93, 5);
  std::string text;
  corrected.write({"Rebuilt"}, [&text](std::string_view piece) { text += piece; });
  const Timeline written = read_trace_file({.origin = "", .bytes = text}).processes.at(0).timeline;
  BOOST_TEST(written.operations.size() == kept.timeline.operations.size());
  BOOST_TEST(
      std::cmp_equal(std::ranges::count_if(written.calls, is_submit), written.operations.size()));
}

BOOST_AUTO_TEST_CASE(the_operators_of_a_kineto_trace_get_their_unprofiled_shares) {
  const ScratchFolder folder;
  const std::string trace = folder / "trace.json";
  write_file(trace, run_command({"xz", "-dc", OWN_TRACE}).out);
  const CorrectedProfile corrected(
      {.experiment = std::filesystem::path(JOBS) / "own-profiler", .trace = trace});
  std::map<std::string, RangeShare> shares;
  for (const RangeShare& share : corrected.range_shares()) {
    BOOST_TEST(!share.name.starts_with("ProfilerStep#"));
    shares[share.name] = share;
  }
  // As Python finds them in the trace, and in the file that `correct` writes.
  const RangeShare& optimizer = shares.at("Optimizer.step#AdamW.step");
  BOOST_TEST(!optimizer.is_operator);
  BOOST_CHECK_CLOSE(optimizer.profiled, 0.168, 3);
  BOOST_CHECK_CLOSE(optimizer.rebuilt, 0.116, 3);
  const RangeShare& allocating = shares.at("aten::empty_strided");
  BOOST_TEST(allocating.is_operator);
  BOOST_CHECK_CLOSE(allocating.profiled, 0.034, 3);
  BOOST_CHECK_CLOSE(allocating.rebuilt, 0.026, 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
