// The real hook in a real Python, with a stand-in for PyTorch.
#include <tuple>
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {
namespace {

struct PythonWorkspace : SimulatedGpuWorkspace {
  PythonWorkspace() {
    variables["PYTHONPATH"] = PYTHON_SUBJECTS ":" + folder.path().string();
    variables["PYTHONDONTWRITEBYTECODE"] = "1";
  }

  [[nodiscard]] Answer profile(const Words& options, const std::string& code) const {
    Words arguments{"run", "--warmup", "0", "-o", "out"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    arguments.insert(arguments.end(), {PYTHON, "-c", code});
    return ask(arguments);
  }
};

constexpr const char* training = "import torch\nfor _ in range(100): torch.step()";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(torch_preset, PythonWorkspace)

BOOST_AUTO_TEST_CASE(a_program_that_stays_slow_has_a_residual_that_teardown_removes) {
  const Answer answer = profile(
      {"--max-runs", "10", "--threshold", "100", "-p", "torch", "-p", "TEARDOWN_CUPTI=1 torch"},
      training);
  BOOST_TEST(answer.status("residual", "torch") == "found");
  BOOST_TEST(answer.status("residual", "TEARDOWN_CUPTI=1 torch") != "found");
  BOOST_TEST(answer.status("work-change", "torch") == "ruled-out");
  BOOST_TEST(answer["experiment"].at("profilers").at(0).at("activity") == "it opened its window");
  BOOST_TEST(answer["experiment"].at("setting").at("profiler.torch") == "2.99.0");
}

BOOST_AUTO_TEST_CASE(a_trace_that_the_script_saves_is_found_and_then_no_longer_needed) {
  const Answer answer = ask({"run", "--quick", "-o", "out", "-p", "{command} logs", PYTHON,
                             std::string(PYTHON_SUBJECTS) + "/kineto_writer.py"});
  // Only that trace has the kernel at 900 µs.
  const Json& step = answer["experiment"].at("profilers").at(0).at("step");
  BOOST_CHECK_CLOSE(
      step.at("profiled_gpu_busy").get<double>() * step.at("profiled_ns").get<double>(), 900e3, 2);
  BOOST_TEST(has("logs/worker/0.pt.trace.json"));
  std::filesystem::remove_all(folder / "logs");
  BOOST_TEST(ask({"report", "out"})["findings"] == answer["findings"]);
}

BOOST_AUTO_TEST_CASE(the_trace_is_kept_and_the_users_own_sitecustomize_still_runs) {
  write_file(folder / "sitecustomize.py", "print('mine')");
  static_cast<void>(profile({"--runs", "1", "-p", "torch"}, training));
  BOOST_TEST(read("out/runs/002-profiled-p1/stdout") == "mine\n");
  int traces = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(folder / "out/runs/002-profiled-p1")) {
    traces += file.path().filename().string().starts_with("torch-") ? 1 : 0;
  }
  BOOST_TEST(traces == 1);
}

BOOST_AUTO_TEST_CASE(a_slower_run_is_not_stopped_before_its_window_has_closed) {
  static_cast<void>(profile({"--runs", "1", "--steps", "10", "-p", "PAUSE=0.02 torch"},
                            "import os, time, torch\nwhile True:\n  torch.step()\n"
                            "  time.sleep(float(os.getenv('PAUSE', 0.004)))"));
  CHECK_CONTAINS(read("out/runs/002-profiled-p1/window"), "closing");
}

BOOST_AUTO_TEST_CASE(a_script_that_never_launches_is_not_cleared) {
  BOOST_TEST(profile({"--runs", "1", "-p", "torch"}, "pass").status("affinity") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(a_profiler_that_fails_to_start_leaves_the_script_running) {
  const Answer answer = profile({"--runs", "1", "-p", "torch"},
                                std::string("import torch\ntorch.profiler = None\n") + training);
  BOOST_TEST(answer.status("crash") != "found");
  BOOST_TEST(answer.status("blocking-launch") == "inconclusive");
  CHECK_CONTAINS(read("out/runs/002-profiled-p1/stderr"), "torch.profiler failed");
}

BOOST_AUTO_TEST_CASE(a_profiler_of_the_scripts_own_is_left_running) {
  const Answer answer = profile({"--runs", "1", "-p", "torch"},
                                std::string("import torch\ntorch.Profile().start()\n") + training +
                                    "\nprint(torch.state.enabled)");
  BOOST_TEST(read("out/runs/002-profiled-p1/stdout") == "True\n");
  CHECK_CONTAINS(read("out/runs/002-profiled-p1/stderr"), "a profiler of its own");
  BOOST_TEST(answer.status("affinity") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(the_window_closes_before_a_profiler_of_the_scripts_own_starts) {
  const Answer answer = profile({"--runs", "1", "-p", "torch"},
                                "import torch\nfor step in range(100):\n  torch.step()\n"
                                "  if torch.state.enabled: torch.Session()._prepare_trace(); "
                                "print('opened')");
  BOOST_TEST(read("out/runs/002-profiled-p1/stdout") == "opened\n");
  BOOST_TEST(answer.status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(options_reach_the_profiler_and_a_wrong_one_is_refused_at_once) {
  std::ignore = profile({"--runs", "1", "-p", "torch with_stack=True activities=CUDA"}, training);
  std::string options;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder / "out/runs/002-profiled-p1")) {
    options += entry.path().filename().string().starts_with("torch-") ? read(entry.path()) : "";
  }
  BOOST_TEST(options == "{'activities': ['gpu'], 'with_stack': True}");
  check_refusal({"run", "-p", "torch with_stacks=True", "true"}, "'with_stacks=True'");
}

BOOST_AUTO_TEST_CASE(a_scripts_own_switch_has_its_window_and_its_residual) {
  const Answer answer =
      ask({"run", "--runs", "3", "-o", "out", "-p", "{command} --profile {run}/own.json", PYTHON,
           std::string(PYTHON_SUBJECTS) + "/own_profiler.py"});
  const Json& step = answer["experiment"].at("profilers").at(0).at("step");
  BOOST_TEST(step.at("window_inferred") == false);
  BOOST_TEST(std::abs(step.at("count").get<int>() - 29) <= 1);
  BOOST_TEST(answer.status("residual") == "found");
  BOOST_TEST(answer.status("crash") == "ruled-out");
  for (const char* wrong : {"{command} {command}", "sh -c '{command} | tee log'"}) {
    check_refusal({"run", "-p", wrong, "true"}, "a word of its own");
  }
}

BOOST_AUTO_TEST_CASE(the_script_can_import_from_its_own_sitecustomize) {
  write_file(folder / "sitecustomize.py", "mine = 1");
  const Answer answer = profile({"--runs", "1", "-p", "torch"},
                                std::string("from sitecustomize import mine\n") + training);
  BOOST_TEST(answer.status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(the_script_sees_no_thread_to_wait_for) {
  static_cast<void>(
      profile({"--runs", "1", "-p", "torch"}, "import threading\nprint(threading.active_count())"));
  BOOST_TEST(read("out/runs/002-profiled-p1/stdout") == "1\n");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
