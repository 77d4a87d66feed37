// Verdicts across ranks, under a stand-in for srun.
#include "analysis/stats/paired_rounds.hpp"
#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {
namespace {

struct RanksWorkspace : Workspace {
  [[nodiscard]] Words on_ranks(int count, const Words& rest) const {
    Words words{"run", "-o", "out", "--launcher", stand_in_launcher(*this, count)};
    words.insert(words.end(), rest.begin(), rest.end());
    return words;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ranks, RanksWorkspace)

BOOST_AUTO_TEST_CASE(one_finding_names_the_worst_rank_and_lists_all) {
  const std::string job = script("job", R"(
case $PROFILED$SLURM_PROCID in 11) echo 20;; 12) echo 4000;; *) echo 10;; esac)");
  const Answer answer = ask(on_ranks(
      3, {"--runs", "5", "--threshold", "90", "-p", "PROFILED=1", "--metric", "step=(\\d+)", job}));
  BOOST_TEST(answer["findings"].size() == all_finding_kinds().size());
  BOOST_TEST(statuses_by_rank(answer, "slowdown").ends_with(" found found"));
  BOOST_TEST(answer.finding("slowdown").at("ranks").at(0).at("status") != "found");
  BOOST_TEST(answer.finding("slowdown").at("rank") == 2);
  BOOST_TEST(answer.summary("slowdown").starts_with("Ranks 1-2, worst on rank 2: "));
  BOOST_TEST(statuses_by_rank(answer, "crash") == "inconclusive ruled-out ruled-out");
  BOOST_TEST(answer.status("crash") == "ruled-out");
  BOOST_TEST(answer["experiment"].at("ranks") == 3);

  const std::string text = invoke({"report", "out"}).out;
  CHECK_CONTAINS(text, "  rank ");
  CHECK_CONTAINS(text, "3 ranks under srun");
  BOOST_TEST(ask({"report", "out", "--rank", "0"}).status("slowdown") != "found");
  check_refusal({"report", "out", "--rank", "3"}, "there is no rank 3");
}

BOOST_AUTO_TEST_CASE(more_ranks_make_a_finding_harder) {
  Experiment experiment;
  experiment.profilers = {{"none"}};
  const int alone = rule_for(experiment).comparisons;
  experiment.ranks.count = 8;
  BOOST_TEST(rule_for(experiment).comparisons == 8 * alone);
}

BOOST_AUTO_TEST_CASE(only_chosen_ranks_are_profiled_and_the_launcher_is_left_alone) {
  const Answer answer = ask(on_ranks(4, {"--quick", "--ranks", "0,2-3", "-p", "PROFILED=1", "sh",
                                         "-c", "echo \"$PROFILED ${LD_PRELOAD##*/}\""}));
  const std::string run = folders_of(*this, "profiled").front();
  BOOST_TEST(read(run + "/stdout") == "[]\n");
  BOOST_TEST(read(run + "/rank-1/stdout") == " libcuperturb_witness.so\n");
  BOOST_TEST(read(run + "/rank-3/stdout") == "1 libcuperturb_witness.so\n");
  BOOST_TEST(answer.finding("hang").at("ranks").at(1).at("profiled") == false);
  BOOST_TEST(run_command({"grep", "-r", "secret-host", folder / "out"}).status == 1);
}

BOOST_AUTO_TEST_CASE(a_missing_rank_rules_nothing_out) {
  write_file(folder / "skip-2", "");
  const Answer answer = ask(on_ranks(3, {"--runs", "2", "-p", "none", "true"}));
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  BOOST_TEST(statuses_by_rank(answer, "crash") == "ruled-out ruled-out inconclusive");
  CHECK_CONTAINS(answer.summary("crash"), "Rank 2: Cannot tell: this rank left no result");
}

BOOST_AUTO_TEST_CASE(a_rank_that_is_damaged_in_one_run_rules_nothing_out) {
  BOOST_TEST(ask(on_ranks(2, {"--runs", "3", "-p", "none", "true"})).status("crash") ==
             "ruled-out");
  write_file(folder / (folders_of(*this, "profiled").front() + "/rank-0/supervision.json"), "{");
  const Answer answer = ask({"report", "out"});
  BOOST_TEST(statuses_by_rank(answer, "crash") == "inconclusive ruled-out");
  CHECK_CONTAINS(answer["warnings"].dump(), "is damaged");
}

BOOST_AUTO_TEST_CASE(all_ranks_are_stopped_together_and_one_may_speak_for_all) {
  const std::string server = script("server", R"(echo $$ >>pids
[ $SLURM_PROCID = 0 ] || echo up
exec sleep 600)");
  const Answer answer =
      ask(on_ranks(2, {"--quick", "--warmup", "0", "-p", "none", "--ready", "up", "--load",
                       "echo rate 7", "--metric", "rate=rate (\\d+)", server}));
  BOOST_TEST(statuses_by_rank(answer, "crash") == "ruled-out ruled-out");
  BOOST_TEST(answer.evidence("slowdown", "rate").at("rounds") == 1);
  const Json& by_rank = answer.finding("slowdown").at("ranks");
  BOOST_TEST(by_rank.at(0).at("evidence") == by_rank.at(1).at("evidence"));
  check_all_have_ended(read("pids"), 2);
}

BOOST_AUTO_TEST_CASE(stop_after_gives_every_rank_the_same_length) {
  const Answer answer = ask(on_ranks(
      2, {"--quick", "--warmup", "0", "-p", "env", "--stop-after", "0.125", "sleep", "600"}));
  BOOST_TEST(answer.status("crash") == "ruled-out");
  for (const char* rank : {"/rank-0", "/rank-1"}) {
    const Json seen = supervision_in(*this, folders_of(*this, "profiled").front() + rank);
    BOOST_TEST(seen.at("ending") == "stopped");
    const std::int64_t begin = seen.at("measured").at("begin_ns");
    BOOST_TEST(seen.at("measured").at("end_ns") == begin + 125'000'000);
  }
}

BOOST_AUTO_TEST_CASE(resuming_needs_a_launcher_with_as_many_ranks) {
  BOOST_TEST_REQUIRE(
      invoke(on_ranks(2, {"--runs", "2", "--max-time", "1e-6", "-p", "none", "true"})).status == 0);
  Words resume{"run", "--resume", "out", "--max-time", "600"};
  check_refusal(resume, "give --launcher again");
  resume.insert(resume.end(), {"--launcher", stand_in_launcher(*this, 3)});
  check_refusal(resume, "now starts 3 ranks, but earlier runs had 2");
  resume.back() = stand_in_launcher(*this, 2);
  BOOST_TEST(ask(resume)["experiment"].at("rounds") == 2);
}

BOOST_AUTO_TEST_CASE(explaining_keeps_the_launcher) {
  const Answer answer = ask(on_ranks(
      2, {"--quick", "--explain", "-p", "A=1 PROFILED=1", script("job", "[ -z \"$PROFILED\" ]")}));
  CHECK_CONTAINS(answer["explanations"].at(0).at("conditions").dump(), "PROFILED");
  CHECK_CONTAINS(answer["explanations"].at(0).at("clean_command").dump(), "--launcher");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
