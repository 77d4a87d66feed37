#include <csignal>

#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {
namespace {

struct ResumeWorkspace : Workspace {
  /// Its third profiled run stalls. The other profiler makes it fail.
  Words experiment{
      "run", "--runs", "4", "--seed", "7", "-o", "out", "-p", "PROFILED=1", script("stalling", R"(
[ -n "$PROFILED" ] || exit 0
echo >>count
[ $(wc -l <count) != 3 ] || { touch stalled; exec sleep 600; })")};

  void stop_in_round_three(int signal) const {
    RunningCommand run(command(experiment));
    wait_for_file(folder / "stalled");
    check_refusal({"run", "--resume", "out"}, "the experiment in out is still running");
    run.send(signal);
    BOOST_TEST_REQUIRE(run.wait().status == 128 + signal);
  }

  void check_completed(const Answer& answer) const {
    BOOST_TEST(answer["experiment"].at("rounds") == 4);
    BOOST_TEST(answer["experiment"].at("seed") == 7);
    BOOST_TEST(answer["experiment"].at("stop_reason") == "all-rounds");
    BOOST_TEST(folders_of(*this, "baseline").size() == 4);
    BOOST_TEST(folders_of(*this, "profiled").size() == 4);
    BOOST_TEST(read("count").size() == 5);
    const Json discarded = stored_experiment("out").at("discarded");
    CHECK_CONTAINS(discarded.dump(), "profiled");
    for (const Json& name : discarded) {
      BOOST_TEST(has("out/runs/" + name.get<std::string>() + "/stdout"));
    }
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(resuming, ResumeWorkspace)

BOOST_AUTO_TEST_CASE(an_interrupted_experiment_goes_on_in_its_planned_order) {
  stop_in_round_three(SIGINT);
  BOOST_TEST(ask({"report", "out"})["experiment"].at("rounds") == 2);
  check_completed(ask({"run", "--resume", "out"}));

  const auto order_in = [this](const char* name) {
    const Json stored = stored_experiment(name);
    Words order;
    for (const Json& run : stored.at("runs")) {
      if (run.at("round") != 0) {
        order.push_back(run.at("round").dump() + run.at("role").dump());
      }
    }
    return order;
  };
  std::ranges::replace(experiment, std::string("out"), std::string("whole"));
  BOOST_TEST_REQUIRE(invoke(experiment).status == 0);
  BOOST_TEST(order_in("out") == order_in("whole"));
  check_refusal({"run", "--resume", "out"}, "has finished");
}

BOOST_AUTO_TEST_CASE(a_killed_experiment_goes_on_from_any_folder) {
  stop_in_round_three(SIGKILL);
  const CommandResult result =
      run_command({program, "run", "--format", "json", "--resume", folder / "out"});
  BOOST_TEST_REQUIRE(result.status == 0, result.err);
  check_completed(Answer(result.out));
}

BOOST_AUTO_TEST_CASE(a_damaged_experiment_is_refused_and_left_as_it_is) {
  stop_in_round_three(SIGINT);
  const std::string plan = read("out/experiment.json");
  const std::string damaged = folders_of(*this, "baseline").front() + "/supervision.json";
  write_file(folder / damaged, "{");
  check_refusal({"run", "--resume", "out"}, damaged + " is damaged");
  BOOST_TEST(read("out/experiment.json") == plan);
  write_file(folder / "out/experiment.json", plan.substr(0, plan.size() / 2));
  check_refusal({"run", "--resume", "out"}, "experiment.json is damaged");
}

BOOST_AUTO_TEST_CASE(resuming_takes_no_new_parameters_but_more_time) {
  check_refusal({"run", "--resume", "absent"}, "cannot read absent/experiment.json");
  check_refusal({"run", "--resume", "out", "true"}, "takes no other");
  check_refusal({"run", "--resume", "out", "--seed", "9"}, "takes no --seed");
  BOOST_TEST(ask({"run", "--runs", "3", "--max-time", "1e-6", "-o", "out", "-p", "none",
                  "true"})["experiment"]
                 .at("rounds") == 1);
  check_refusal({"run", "--resume", "out"}, "has used up its --max-time");
  BOOST_TEST(ask({"run", "--resume", "out", "--max-time", "600"})["experiment"].at("rounds") == 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
