// Running the real cuperturb as a user would, and reading what it answers.
#pragma once

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/command.hpp"

/// Checks that `text` holds `part`, and shows all of it if not.
#define CHECK_CONTAINS(text, part) \
  BOOST_TEST(::cuperturb::testing::contains(text, part), "no \"" << (part) << "\" in: " << (text))

namespace cuperturb::testing {

using Words = std::vector<std::string>;
using Json = nlohmann::json;

/// A JSON report. An empty `profiler` stands for the only one.
class Answer {
 public:
  explicit Answer(const std::string& text) : document_(Json::parse(text)) {}

  const Json& operator[](const char* key) const { return document_.at(key); }
  /// Of a suite: the same with the findings of one workload only.
  [[nodiscard]] Answer about(const std::string& workload) const;
  [[nodiscard]] const Json& finding(const std::string& kind,
                                    const std::string& profiler = "") const;
  [[nodiscard]] std::string status(const std::string& kind, const std::string& profiler = "") const;
  [[nodiscard]] std::string summary(const std::string& kind) const;
  [[nodiscard]] const Json& evidence(const std::string& kind, const std::string& metric) const;
  /// The kinds that have `status`, separated by spaces.
  [[nodiscard]] std::string kinds_with(const std::string& status,
                                       const std::string& profiler = "") const;

 private:
  Json document_;
};

/// A fixture: an empty working folder, and cuperturb run inside it.
struct Workspace {
  ScratchFolder folder;
  Variables variables;
  std::string program = CUPERTURB;

  [[nodiscard]] Words command(const Words& arguments) const;
  [[nodiscard]] CommandResult invoke(const Words& arguments) const;
  /// Adds --format json after the command's name. The command must succeed.
  [[nodiscard]] Answer ask(Words arguments) const;
  /// Checks for exit status 2, and one line on standard error that holds `message`.
  void check_refusal(const Words& arguments, const std::string& message) const;

  /// Writes an executable shell script, and returns the command that starts it.
  [[nodiscard]] std::string script(const std::string& name, const std::string& body) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Json stored_experiment(const std::string& name) const;
};

#ifdef FAKE_CUPTI
/// The same, with the doubles of the driver and CUPTI in place of a GPU.
struct SimulatedGpuWorkspace : Workspace {
  SimulatedGpuWorkspace() {
    variables = {{"LD_LIBRARY_PATH", FAKE_DRIVER_DIR}, {"CUPERTURB_CUPTI_PATH", FAKE_CUPTI}};
  }
};
#endif

/// A precondition: on a single CPU no mask can be narrowed.
boost::test_tools::assertion_result has_two_cpus(boost::unit_test::test_unit_id);
/// "taskset -c 0", or the first CPU that this process may use.
std::string pinning_wrapper();

void wait_for_file(const std::filesystem::path& file);
/// With a byte order mark and CRLF.
std::string as_saved_on_windows(const std::string& text);

}  // namespace cuperturb::testing
