// experiment.json and supervision.json.
#include <boost/algorithm/string.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "analysis/read/stored/documents.hpp"
#include "tests/analysis/refusal.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(documents)

const std::string not_utf8 = "caf\xE9";

struct Stored {
  Stored() {
    experiment.command = {"./app", not_utf8, "größe \"1\"\n", ""};
    experiment.profilers = {{"legacy", {"env", "A=1"}, {"B=2"}, "legacy", true}};
    experiment.parameters.runs = 3;
    experiment.parameters.max_seconds = 1.5;
    experiment.parameters.seed = ~std::uint64_t{0};
    experiment.parameters.threshold_percent = 2.5;
    experiment.parameters.metrics = {{"rate", R"((\d+)/s)", true}};
    experiment.witnessed = false;
    experiment.runs = {{{Role::baseline}, 1, "001-baseline"}, {{Role::profiled, 0}, 1, "002-p1"}};
    experiment.stop_reason = StopReason::out_of_time;

    supervision.ending = Ending::signalled;
    supervision.code = 9;
    supervision.root_pid = 7;
    supervision.started = 1000;
    supervision.root_ended = supervision.all_ended = 1000 * second + 1;
    const SampledThread thread{7, not_utf8, 1, 2, 3, 4, {}, {{5, CpuSet::from_list("0-3,8")}}};
    supervision.processes = {{7, 1, 10, 20, {{10, experiment.command}}, {thread}}};
    supervision.gpu = GpuCondition{true, 2, 1980};
  }

  [[nodiscard]] Experiment load_experiment(const std::string& text) const {
    write_file(folder / experiment_file_name, text);
    return read_experiment(folder.path());
  }

  [[nodiscard]] Supervision load_supervision(const std::string& text) const {
    write_file(folder / supervision_file_name, text);
    return read_run(folder.path()).supervision;
  }

  [[nodiscard]] auto editing_experiment(const char* from, const char* to) const {
    return [=, this] {
      return load_experiment(boost::replace_first_copy(experiment_document(experiment), from, to));
    };
  }

  [[nodiscard]] auto editing_supervision(const char* from, const char* to) const {
    return [=, this] {
      return load_supervision(
          boost::replace_first_copy(supervision_document(supervision), from, to));
    };
  }

  ScratchFolder folder;
  Experiment experiment;
  Supervision supervision;
};

BOOST_FIXTURE_TEST_CASE(an_experiment_comes_back_as_it_was_stored, Stored) {
  const Experiment loaded = load_experiment(experiment_document(experiment));
  BOOST_TEST(experiment_document(loaded) == experiment_document(experiment));
  BOOST_TEST(loaded.command == experiment.command);
  BOOST_TEST(loaded.parameters.seed == experiment.parameters.seed);
  BOOST_TEST((loaded.runs.at(1).arm == Arm{Role::profiled, 0}));
}

BOOST_FIXTURE_TEST_CASE(a_supervision_comes_back_as_it_was_stored, Stored) {
  const Supervision loaded = load_supervision(supervision_document(supervision));
  BOOST_TEST(supervision_document(loaded) == supervision_document(supervision));
  const SampledThread& thread = loaded.processes.at(0).threads.at(0);
  BOOST_TEST(thread.name == not_utf8);
  BOOST_TEST(!thread.involuntary_switches.has_value());
  BOOST_TEST(thread.masks.at(0).allowed.size() == 5U);
}

BOOST_FIXTURE_TEST_CASE(an_editors_bom_line_ends_and_new_keys_change_nothing, Stored) {
  const auto resaved = [](const std::string& text) {
    return "\xEF\xBB\xBF{\"added\": [1],\r\n" +
           boost::replace_all_copy(text.substr(1), "\n", "\r\n");
  };
  const std::string plan = experiment_document(experiment);
  BOOST_TEST(experiment_document(load_experiment(resaved(plan))) == plan);
  std::string utf16 = "\xFF\xFE";
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(plan)) {
    utf16 += {static_cast<char>(unit), static_cast<char>(unit >> 8U)};
  }
  BOOST_TEST(experiment_document(load_experiment(utf16)) == plan);
  const std::string seen = supervision_document(supervision);
  BOOST_TEST(supervision_document(load_supervision(resaved(seen))) == seen);
}

BOOST_FIXTURE_TEST_CASE(a_file_that_is_no_json_is_refused_with_the_cause, Stored) {
  BOOST_TEST(is_refused([&] { read_experiment(folder.path()); }, "No such file"));
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", ".json is empty"},
           {"{\n\"a\": 1,\n}", "line 3"},
           {"{\"a\": [1, ", "end of input"},
           {"```json\n{}\n```", "line 1"},
       }) {
    const std::string& content = text;
    BOOST_TEST(is_refused([&] { return load_experiment(content); }, cause));
    BOOST_TEST(is_refused([&] { return load_supervision(content); }, cause));
  }
}

BOOST_FIXTURE_TEST_CASE(a_wrong_field_is_refused_with_the_cause, Stored) {
  BOOST_TEST(is_refused(editing_experiment("\"seed\"", "\"sead\""), "'seed' not found"));
  BOOST_TEST(is_refused(editing_experiment("2.5", "\"2.5\""), "must be number, but is string"));
  BOOST_TEST(is_refused(editing_experiment("2.5", "null"),
                        "but is null (at /parameters/threshold_percent)"));
  BOOST_TEST(is_refused(editing_experiment("2.5", "0"), "above zero"));
  BOOST_TEST(is_refused(editing_experiment("\"profiled\"", "\"PROFILED\""),
                        "\"PROFILED\" is not one of warmup, baseline, profiled"));
  BOOST_TEST(is_refused(editing_experiment("\"profiler\": 0", "\"profiler\": 1"), "not listed"));
  BOOST_TEST(is_refused(editing_experiment("002-p1", "../other"), "not the name of a"));
  BOOST_TEST(is_refused(editing_supervision("0-3,8", "0-x"), "'0-x' is not a list of CPUs"));
  BOOST_TEST(is_refused(editing_supervision("1980", "\"n/a\""),
                        "supervision.json is damaged: type must be number"));
}

BOOST_FIXTURE_TEST_CASE(a_later_format_is_refused_naming_both, Stored) {
  BOOST_TEST(is_refused(editing_experiment("\"format_version\": 1", "\"format_version\": 2"),
                        "format 2, and this cuperturb reads format 1"));
}

BOOST_FIXTURE_TEST_CASE(runs_that_cannot_be_read_are_named_and_clear_nothing, Stored) {
  write_file(folder / experiment_file_name, experiment_document(experiment));
  const Report report = analyze(folder.path());
  BOOST_TEST(contains(boost::join(report.warnings, "\n"), "Run 002-p1 is left out: cannot read"));
  BOOST_TEST_REQUIRE(!report.findings.empty());
  for (const Finding& finding : report.findings) {
    BOOST_TEST(name_of(finding.status) == "inconclusive");
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
