#include "tests/tool/workspace.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "analysis/read/file_content.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb::testing {
namespace {

bool is_about(const Json& finding, const std::string& profiler) {
  return profiler.empty() || finding.at("profiler") == profiler;
}

}  // namespace

const Json& Answer::finding(const std::string& kind, const std::string& profiler) const {
  for (const Json& each : document_.at("findings")) {
    if (each.at("kind") == kind && is_about(each, profiler)) {
      return each;
    }
  }
  throw std::runtime_error("no finding " + kind + " in " + document_.dump());
}

Answer Answer::about(const std::string& workload) const {
  Answer narrowed = *this;
  std::erase_if(narrowed.document_.at("findings").get_ref<Json::array_t&>(),
                [&workload](const Json& each) { return each.at("workload") != workload; });
  return narrowed;
}

std::string Answer::status(const std::string& kind, const std::string& profiler) const {
  const Json& chosen = finding(kind, profiler);
  BOOST_TEST_INFO(chosen.dump());
  return chosen.at("status");
}

std::string Answer::summary(const std::string& kind) const {
  return finding(kind).at("summary");
}

const Json& Answer::evidence(const std::string& kind, const std::string& metric) const {
  for (const Json& each : finding(kind).at("evidence")) {
    if (each.at("metric") == metric) {
      return each;
    }
  }
  throw std::runtime_error("no evidence " + metric + " in " + finding(kind).dump());
}

std::string Answer::kinds_with(const std::string& status, const std::string& profiler) const {
  std::string kinds;
  for (const Json& each : document_.at("findings")) {
    if (each.at("status") == status && is_about(each, profiler)) {
      BOOST_TEST_INFO(each.dump());
      kinds += (kinds.empty() ? "" : " ") + each.at("kind").get<std::string>();
    }
  }
  return kinds;
}

Words Workspace::command(const Words& arguments) const {
  Words words{"env", "--chdir", folder.path(), program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

CommandResult Workspace::invoke(const Words& arguments) const {
  return run_command(command(arguments), variables);
}

Answer Workspace::ask(Words arguments) const {
  arguments.insert(arguments.begin() + 1, {"--format", "json"});
  const CommandResult result = invoke(arguments);
  BOOST_TEST_REQUIRE(result.status == 0, "exit status " << result.status << ": " << result.err);
  return Answer(result.out);
}

void Workspace::check_refusal(const Words& arguments, const std::string& message) const {
  const CommandResult result = invoke(arguments);
  BOOST_TEST_INFO_SCOPE(Json(arguments).dump() << " says: " << result.err);
  BOOST_TEST(result.status == 2);
  BOOST_TEST(result.out == "");
  BOOST_TEST(result.err.starts_with("cuperturb: "));
  BOOST_TEST(std::count(result.err.begin(), result.err.end(), '\n') == 1);
  CHECK_CONTAINS(result.err, message);
}

std::string Workspace::script(const std::string& name, const std::string& body) const {
  write_file(folder / name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
  return "./" + name;
}

std::string Workspace::read(const std::string& name) const {
  return read_file(folder / name);
}

bool Workspace::has(const std::string& name) const {
  return std::filesystem::exists(folder / name);
}

Json Workspace::stored_experiment(const std::string& name) const {
  return Json::parse(read(name + "/experiment.json"));
}

boost::test_tools::assertion_result has_two_cpus(boost::unit_test::test_unit_id) {
  boost::test_tools::assertion_result result(allowed_cpus(0).size() >= 2);
  result.message() << "only one CPU is allowed";
  return result;
}

void wait_for_file(const std::filesystem::path& file) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!std::filesystem::exists(file)) {
    if (std::chrono::steady_clock::now() > deadline) {
      BOOST_FAIL(file << " never appears");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

std::string as_saved_on_windows(const std::string& text) {
  return "\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", "\r\n");
}

std::string pinning_wrapper() {
  return "taskset -c " + std::to_string(allowed_cpus(0).cpus().front());
}

}  // namespace cuperturb::testing
