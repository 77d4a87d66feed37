// --ready and --load.
#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {
namespace {

struct ServerWorkspace : Workspace {
  /// It publishes its speed in a file, and announces itself in colour, without ending the line.
  std::string server = script("server", R"(
echo $$ >>pids
if [ -n "$PROFILED" ]; then echo 50 >speed; else echo 100 >speed; fi
[ "$PROFILED" != mute ] || exec sleep 600
printf 'loading\n\033[1mserving\033[0m on 8000' >&2
[ "$PROFILED" != dying ] || exit 9
exec sleep 600)");

  [[nodiscard]] Words serving(Words options, const std::string& load) const {
    options.insert(options.begin(), {"run", "-o", "out", "--ready", "^serving on \\d+"});
    options.insert(options.end(), {"--load", load, server});
    return options;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(servers, ServerWorkspace)

BOOST_AUTO_TEST_CASE(the_client_gives_the_time_and_the_metrics) {
  const Answer answer =
      ask(serving({"--runs", "5", "-p", "PROFILED=1", "--metric", "rate:higher=rate (\\d+)"},
                  "echo \"rate $(cat speed) [$PROFILED$LD_PRELOAD]\"; sleep 0.03"));
  BOOST_TEST(answer.status("slowdown") == "found");
  BOOST_TEST(answer.evidence("slowdown", "rate").at("ratio").get<double>() == 0.5,
             boost::test_tools::tolerance(1e-9));
  BOOST_TEST(answer.status("crash") == "ruled-out");
  check_all_have_ended(read("pids"), 10);

  double product = 1;
  for (const std::string& run : folders_of(*this, "profiled")) {
    BOOST_TEST(read(run + "/load/stdout") == "rate 50 []\n");
    const Json seen = supervision_in(*this, run);
    BOOST_TEST(seen.at("ending") == "stopped");
    BOOST_TEST(!contains(seen.at("processes").dump(), "0.03"));
    product *= static_cast<double>(seen.at("measured").at("end_ns").get<std::int64_t>() -
                                   seen.at("measured").at("begin_ns").get<std::int64_t>());
  }
  BOOST_TEST(answer.evidence("slowdown", "program time").at("profiled").get<double>() ==
                 std::pow(product, 0.2),
             boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(a_server_that_fails_without_a_profiler_is_bad_input) {
  const Words run{"run", "-p", "none", "--ready", "up"};
  const auto with = [&run](const Words& more) {
    Words words = run;
    words.insert(words.end(), more.begin(), more.end());
    return words;
  };
  check_refusal(with({"--timeout", "0.1", "sleep", "600"}),
                "prints nothing that matches --ready before the timeout");
  check_refusal(with({"true"}), "ends before it prints anything that matches --ready");
  check_refusal(with({"sh", "-c", "echo 'port in use' >&2; exit 3"}),
                "exits with status 3: \"port in use\"");
  check_refusal(with({"--load", "sleep 600", "echo", "up"}),
                "ends before its --load client is done");
  check_refusal(serving({"-p", "none"}, "echo refused >&2; exit 7"),
                "has its --load client fail with status 7: \"refused\"");
  check_all_have_ended(read("pids"), 1);
}

BOOST_AUTO_TEST_CASE(a_server_that_dies_under_the_profiler_is_a_crash_and_its_client_is_ended) {
  const Answer answer = ask(serving({"--quick", "--warmup", "0", "-p", "PROFILED=dying"},
                                    "echo $$ >>pids; grep -q 100 speed || exec sleep 600"));
  BOOST_TEST(answer.kinds_with("found") == "crash");
  CHECK_CONTAINS(answer.summary("crash"), "exits with status 9");
  check_all_have_ended(read("pids"), 3);
}

BOOST_AUTO_TEST_CASE(a_server_that_is_never_ready_under_the_profiler_is_no_crash) {
  const Answer answer =
      ask(serving({"--quick", "--warmup", "0", "--timeout", "2", "-p", "PROFILED=mute"}, "true"));
  BOOST_TEST(answer.evidence("hang", "runs timed out").at("profiled") == 1);
  BOOST_TEST(answer.status("crash") != "found");
  BOOST_TEST(supervision_in(*this, folders_of(*this, "profiled").front()).at("ending") ==
             "never-ready");
}

BOOST_AUTO_TEST_CASE(a_server_may_put_itself_into_the_background) {
  server = script("daemon", "setsid sleep 600 & echo $! >>pids; echo serving on 1");
  const Answer answer = ask(serving({"--quick", "--warmup", "0", "-p", "none"}, "true"));
  BOOST_TEST(answer.status("crash") == "ruled-out");
  check_all_have_ended(read("pids"), 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
