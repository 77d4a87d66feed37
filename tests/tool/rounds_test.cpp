// Which runs an experiment makes, in which order, and when it stops.
#include <algorithm>

#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(rounds, Workspace)

namespace {

/// The roles of a round's runs, in order. Round 0 is the warm-up.
Words roles_in(const Json& experiment, int round) {
  Words roles;
  for (const Json& run : experiment.at("runs")) {
    if (run.at("round") == round) {
      roles.push_back(run.at("role"));
    }
  }
  return roles;
}

}  // namespace

BOOST_AUTO_TEST_CASE(runs_gives_exactly_that_many_pairs) {
  const Answer answer =
      ask({"run", "--runs", "7", "--warmup", "2", "-p", "none", "-o", "out", "true"});
  BOOST_TEST(answer["experiment"].at("rounds") == 7);
  BOOST_TEST(answer["experiment"].at("stop_reason") == "all-rounds");
  const Json stored = stored_experiment("out");
  BOOST_TEST(roles_in(stored, 0) == Words({"warmup", "warmup"}));
  for (int round = 1; round <= 7; ++round) {
    BOOST_TEST(std::ranges::count(roles_in(stored, round), "baseline") == 1);
    BOOST_TEST(std::ranges::count(roles_in(stored, round), "profiled") == 1);
  }
}

BOOST_AUTO_TEST_CASE(it_stops_at_the_first_look_once_it_is_sure) {
  // No noise reaches this threshold.
  const Answer answer = ask({"run", "--threshold", "1e6", "-p", "none", "true"});
  BOOST_TEST(answer["experiment"].at("rounds") == 5);
  BOOST_TEST(answer["experiment"].at("stop_reason") == "settled");
}

BOOST_AUTO_TEST_CASE(max_runs_ends_an_experiment_that_cannot_be_sure) {
  // Every other profiled run prints double, and the others half.
  const std::string erratic = script("erratic", R"(
if [ -z "$PROFILED" ]; then echo 10; elif rm odd 2>/dev/null; then echo 5; else touch odd; echo 20; fi)");
  const Answer answer =
      ask({"run", "--max-runs", "6", "-p", "PROFILED=1", "--metric", "x=(\\d+)", erratic});
  BOOST_TEST(answer["experiment"].at("rounds") == 6);
  BOOST_TEST(answer["experiment"].at("stop_reason") == "all-rounds");
  BOOST_TEST(answer.status("speedup") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(max_time_allows_the_first_round_and_says_that_it_cut_the_rest) {
  const Answer answer = ask({"run", "--max-time", "0.05", "-p", "none", "sleep", "0.05"});
  BOOST_TEST(answer["experiment"].at("rounds") == 1);
  BOOST_TEST(answer["experiment"].at("stop_reason") == "out-of-time");
  CHECK_CONTAINS(answer["warnings"].dump(), "--max-time");
}

BOOST_AUTO_TEST_CASE(quick_is_one_provisional_pair_with_no_verdict_on_speed) {
  const Answer answer = ask({"run", "--quick", "-p", "none", "-o", "out", "true"});
  BOOST_TEST(answer["experiment"].at("provisional") == true);
  BOOST_TEST(answer.kinds_with("inconclusive") == "slowdown speedup");
  BOOST_TEST(roles_in(stored_experiment("out"), 1).size() == 2);
  CHECK_CONTAINS(invoke({"report", "out"}).out, "Provisional");
}

BOOST_AUTO_TEST_CASE(a_dry_run_shows_the_commands_and_touches_nothing) {
  const CommandResult result =
      invoke({"run", "--dry-run", "-p", "A=1 env 'B=two words'", "-o", "out", "touch", "ran"});
  BOOST_TEST(result.status == 0);
  CHECK_CONTAINS(result.out, "A=1 env 'B=two words' touch ran");
  BOOST_TEST(std::filesystem::is_empty(folder.path()));
}

BOOST_AUTO_TEST_CASE(the_seed_fixes_an_order_that_changes_from_round_to_round) {
  const auto plan = [this](const char* seed) -> Json {
    return ask(
        {"run", "--dry-run", "--runs", "20", "--seed", seed, "-p", "none", "true"})["rounds"];
  };
  const Json planned = plan("42");
  BOOST_TEST(plan("42") == planned);
  BOOST_TEST(plan("43") != planned);

  const Answer answer =
      ask({"run", "--runs", "20", "--seed", "42", "-p", "none", "-o", "out", "true"});
  BOOST_TEST(answer["experiment"].at("seed") == 42);
  const Json stored = stored_experiment("out");
  int baseline_first = 0;
  for (const Json& round : planned) {
    Words roles = roles_in(stored, round.at("round"));
    std::ranges::replace(roles, std::string("profiled"), std::string("none"));
    BOOST_TEST(Json(roles) == round.at("timed"));
    baseline_first += roles.at(0) == "baseline" ? 1 : 0;
  }
  BOOST_TEST(baseline_first > 0);
  BOOST_TEST(baseline_first < 20);
}

BOOST_AUTO_TEST_CASE(profilers_share_the_baseline_and_a_settled_one_drops_out) {
  const std::string fragile = script("fragile", "[ -z \"$PROFILED\" ]");
  const Answer answer = ask({"run", "-p", "PROFILED=1", "-p", "none", "-o", "out", fragile});
  BOOST_TEST(answer.status("crash", "PROFILED=1") == "found");
  BOOST_TEST(answer.status("crash", "none") == "ruled-out");
  const Json stored = stored_experiment("out");
  BOOST_TEST(std::ranges::count(roles_in(stored, 1), "baseline") == 1);
  BOOST_TEST(std::ranges::count(roles_in(stored, 1), "profiled") == 2);
  BOOST_TEST(std::ranges::count(roles_in(stored, 4), "profiled") == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
