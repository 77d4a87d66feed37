// What is passed on holds no secret, and what holds secrets is private.
#include <filesystem>
#include "analysis/study/secrets.hpp"
#include "tests/tool/stored_runs.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(privacy, Workspace)

namespace {

unsigned mode_of(const std::filesystem::path& path) {
  return static_cast<unsigned>(std::filesystem::status(path).permissions() &
                               std::filesystem::perms::all);
}

}  // namespace

BOOST_AUTO_TEST_CASE(secrets_are_known_by_their_names_and_forms) {
  for (const auto& [text, shown] : std::vector<std::pair<std::string, std::string>>{
           {"HF_TOKEN=abc123 nice", "HF_TOKEN=*** nice"},
           {"'PGPASSWORD=a b' psql", "'PGPASSWORD=***' psql"},
           {"run --api-key \"a b\" --steps 5", "run --api-key \"***\" --steps 5"},
           {"--secret-key-base=1", "--secret-key-base=***"},
           {"no route to postgres://u:p@ss@db/x", "no route to postgres://u:***@db/x"},
           {"https://h/f?a=1&X-Amz-Signature=0f9e8d&b=2",
            "https://h/f?a=1&X-Amz-Signature=***&b=2"},
           {"-H 'Authorization: Bearer a.b.c.d.e' x", "-H 'Authorization: Bearer ***' x"},
           {R"({"apiKey": "0123456789"})", R"({"apiKey": "***"})"},
           {"Command '['app', '--api-key', 'abcd1234', '-v']'",
            "Command '['app', '--api-key', '***', '-v']'"},
           {"Namespace(api_key=['abcd1234', 'efgh'], n=1)", "Namespace(api_key=[***], n=1)"},
           {"{'x-api-key': b'abcd1234'}", "{'x-api-key': b'***'}"},
           {"Incorrect API key provided: abcd1234.", "Incorrect API key provided: ***."},
           {"<password>pw</password>", "<password>***</password>"},
           {"https://hooks.slack.com/services/T0/B0/abc x",
            "https://hooks.slack.com/services/*** x"},
           {"curl -ume:pw url", "curl -ume:*** url"},
           {"curl -u me:pw url", "curl -u me:*** url"},
           {"refused hf_0123456789abcdefgh.", "refused ***."}}) {
    BOOST_TEST(masked(text) == shown);
    BOOST_TEST(masked(shown) == shown);
  }
  for (const std::string text :
       {"--max-new-tokens 500 --tokenizer gpt2 --eos-token 2", "monkey=banana",
        "per-token: The run", "http://host:8080/a@b", "--password-file pw.txt"}) {
    BOOST_TEST(masked(text) == text);
  }
  BOOST_TEST(masked("GET /?x=ab%2Fc%2Bd1", {"ab/c+d1"}) == "GET /?x=***");
  BOOST_TEST(masked(Words{"app", "--token", "a b c d", "-x", "a b c d"}) ==
             (Words{"app", "--token", "***", "-x", "***"}));
}

BOOST_AUTO_TEST_CASE(no_format_shows_a_secret) {
  const Words run{"run",        "--quick", "-p",   "HF_TOKEN=hunter2x nice",
                  "-o",         "out",     "true", "--api-key=hunter2y",
                  "--password", "hunter2z"};
  Words planned = run;
  planned.insert(planned.begin() + 1, "--dry-run");
  BOOST_TEST(!contains(invoke(planned).out, "hunter2"));
  BOOST_TEST_REQUIRE(invoke(run).status == 0);
  for (const char* format : {"text", "json", "markdown", "html", "junit", "csv", "perfetto"}) {
    for (const Words& paths :
         {Words{"report", "--details", "out"}, Words{"compare", "out", "out"}}) {
      const CommandResult result = invoke({paths[0], paths[1], paths[2], "--format", format});
      BOOST_TEST(!contains(result.out + result.err, "hunter2"), format);
    }
  }
  CHECK_CONTAINS(invoke({"report", "out"}).out, "HF_TOKEN=***");
  // --resume needs them.
  CHECK_CONTAINS(read("out/experiment.json"), "hunter2x");
}

BOOST_AUTO_TEST_CASE(a_failing_programs_words_reach_no_small_result_unmasked) {
  variables["MY_SECRET"] = "hunter2x";
  const std::string failing =
      script("failing", "echo \"$MY_SECRET, $2 and postgres://u:hunter2z@db\" >&2; exit 1");
  const CommandResult result = invoke(
      {"suite", "-w", "none", "-p", "A_TOKEN=hunter2w nice", "--runs", "2", "-o", "fleet/%h",
       "--scratch", "scratch", "--format", "text", "-c", "job=" + failing + " --token hunter2y"});
  const std::filesystem::path stored =
      std::filesystem::directory_iterator(folder / "fleet")->path() / "result.json";
  CHECK_CONTAINS(read(stored), "***, *** and postgres://u:***@db");
  BOOST_TEST(!contains(read(stored) + result.out + result.err, "hunter2"));
  BOOST_TEST(mode_of(stored.parent_path()) == mode_of(folder / "fleet"));
}

BOOST_AUTO_TEST_CASE(a_result_is_its_owners_alone_and_git_ignores_it) {
  const Answer answer =
      ask({"run", "--quick", "-p", script("tool", "umask 0; \"$@\""), "sleep", "0"});
  const std::filesystem::path result = folder / answer["path"].get<std::string>();
  BOOST_TEST(mode_of(result) == 0700U);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(result)) {
    BOOST_TEST((entry.path().extension() != ".cptrace" || mode_of(entry) == 0600U), entry.path());
  }
  BOOST_TEST(read("cuperturb-out/.gitignore") == "*\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
