#include <algorithm>
#include <boost/algorithm/string/join.hpp>

#include "analysis/model/lists.hpp"
#include "tests/tool/workspace.hpp"
#include "tool/experiment/explain/search.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb::testing {
namespace {

using Verdict = std::function<Status(const std::string& words, bool thorough)>;

Explanation searched(const std::string& profiler, FindingKind kind, const Verdict& verdict) {
  const Setup setup{split_shell_words(profiler)};
  Explanation explanation;
  const RunTrial run_trial = [&verdict](const Setup& trial, bool thorough) {
    Words words = trial.profiler;
    append(words, trial.variables);
    const std::string text = boost::join(words, " ");
    return TrialResult{
        .status = verdict(text, thorough), .command = text, .is_provisional = !thorough};
  };
  search_conditions(setup, conditions_for(setup, kind), run_trial, explanation);
  return explanation;
}

Status found_if(bool condition) {
  return condition ? Status::found : Status::ruled_out;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(explain)

BOOST_AUTO_TEST_CASE(two_conditions_that_are_both_needed_are_both_named) {
  const Explanation explanation = searched(
      "nsys profile -t cuda --cuda-event-trace=true -s none -o out", FindingKind::serialization,
      [](const std::string& words, bool) {
        return found_if(contains(words, "event-trace=true") && !contains(words, "CONNECTIONS=32"));
      });
  BOOST_TEST_REQUIRE(explanation.conditions.size() == 2U);
  BOOST_TEST(explanation.conditions[0] == "--cuda-event-trace=true");
  CHECK_CONTAINS(explanation.conditions[1], "CUDA_DEVICE_MAX_CONNECTIONS");
  BOOST_TEST(explanation.clean_command == "nsys profile -s none -o out");
}

BOOST_AUTO_TEST_CASE(of_two_that_each_suffice_one_is_named_and_the_clean_command_has_neither) {
  const Explanation explanation =
      searched("nsys --first --second", FindingKind::affinity, [](const std::string& words, bool) {
        return found_if(contains(words, "--first") || contains(words, "--second"));
      });
  BOOST_TEST(boost::join(explanation.conditions, ",") == "--second");
  BOOST_TEST(explanation.clean_command == "nsys");
}

BOOST_AUTO_TEST_CASE(a_command_is_clean_only_if_a_full_experiment_says_so) {
  for (const Status in_full : {Status::found, Status::inconclusive, Status::not_applicable}) {
    const Explanation explanation = searched("cupti-serial", FindingKind::blocking_launch,
                                             [in_full](const std::string&, bool thorough) {
                                               return thorough ? in_full : Status::ruled_out;
                                             });
    BOOST_TEST(explanation.clean_command.empty());
    BOOST_TEST(explanation.undecided.size() == (in_full == Status::inconclusive ? 1U : 0U));
  }
}

BOOST_AUTO_TEST_CASE(a_setting_whose_lack_takes_the_cost_away_is_named_without_a_verdict) {
  const Setup setup{{"SLOW=1", "OTHER=2"}};
  Explanation explanation{.profiler = "", .kind = FindingKind::slowdown, .cost = {{4, 3.6, 4.4}}};
  const RunTrial run_trial = [](const Setup& trial, bool /*thorough*/) {
    return trial.profiler.front() == "SLOW=1"
               ? TrialResult{.status = Status::found}
               : TrialResult{.status = Status::inconclusive, .cost = {{1.01, 0.99, 1.04}}};
  };
  search_conditions(setup, conditions_for(setup, FindingKind::slowdown), run_trial, explanation);
  BOOST_TEST(explanation.conditions == Words{"SLOW=1"});
  BOOST_TEST(explanation.clean_command.empty());
}

BOOST_AUTO_TEST_CASE(one_noisy_pair_names_the_cause_of_a_large_cost_but_not_of_a_small_one) {
  const auto causes_of = [](Explanation::Cost given) {
    const Setup setup{{"SLOW=1", "OTHER=2"}};
    Explanation explanation{.profiler = "", .kind = FindingKind::slowdown, .cost = given};
    const RunTrial run_trial = [](const Setup& trial, bool /*thorough*/) {
      return trial.profiler.front() == "SLOW=1"
                 ? TrialResult{.status = Status::found}
                 : TrialResult{.status = Status::inconclusive, .cost = {{1, 0.9, 1.2}}};
    };
    search_conditions(setup, conditions_for(setup, FindingKind::slowdown), run_trial, explanation);
    return explanation.conditions;
  };
  BOOST_TEST(causes_of({2.9, 2.6, 4.8}) == Words{"SLOW=1"});
  BOOST_TEST(causes_of({1.4, 1.25, 1.6}).empty());
}

BOOST_AUTO_TEST_CASE(a_residual_of_torch_is_tried_with_teardown) {
  const Explanation explanation =
      searched("A=1 torch", FindingKind::residual, [](const std::string& words, bool) {
        return found_if(!contains(words, "TEARDOWN_CUPTI=1"));
      });
  BOOST_TEST(explanation.clean_command == "TEARDOWN_CUPTI=1 A=1 torch");
}

BOOST_FIXTURE_TEST_CASE(an_unknown_wrapper_is_not_run_without_its_options, Workspace,
                        *boost::unit_test::precondition(has_two_cpus)) {
  const CommandResult run =
      invoke({"run", "--quick", "--explain", "-p", pinning_wrapper(), "true"});
  CHECK_CONTAINS(run.out, "No setting of this profiler is known");
  CHECK_CONTAINS(run.out, "No command was shown to be free of it");
}

BOOST_FIXTURE_TEST_CASE(damaged_explanations_give_a_warning_and_the_rest_of_the_report, Workspace) {
  static_cast<void>(
      ask({"run", "--runs", "1", "--warmup", "0", "-p", "none", "-o", "out", "true"}));
  for (const char* damaged : {"", R"([{"profiler": "no)", R"([{"profiler": 1}])"}) {
    write_file(folder / "out/explanations.json", damaged);
    const Answer answer = ask({"report", "out"});
    CHECK_CONTAINS(answer["warnings"].dump(), "explanations.json");
    BOOST_TEST(answer["explanations"].empty());
    BOOST_TEST(answer.status("crash") == "ruled-out");
  }
}

#ifdef FAKE_CUPTI
BOOST_FIXTURE_TEST_CASE(the_recorders_serializing_kind_is_found_out_and_the_answer_is_stored,
                        SimulatedGpuWorkspace) {
  const Answer answer = ask({"run", "--threshold", "25", "--explain", "-p", "A=1 cupti-serial",
                             "-o", "out", SIMULATED_PROGRAM, "concurrent", "9"});
  const Json& explanation = answer["explanations"].at(0);
  BOOST_TEST(explanation.at("conditions") == Json::array({"the serializing kernel kind"}));
  CHECK_CONTAINS(explanation.at("clean_command").get<std::string>(), "-p 'A=1 cupti' --");
  BOOST_TEST(ask({"report", "out"})["explanations"] == answer["explanations"]);
  BOOST_TEST(ask({"report", "out/trial-02"}).status("serialization") == "ruled-out");
}
#endif

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
