// What doctor says about a machine.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(doctor, Workspace)

namespace {

Json check_named(const Answer& answer, const std::string& name) {
  for (const Json& check : answer["checks"]) {
    if (check.at("name") == name) {
      return check;
    }
  }
  throw std::runtime_error("no check " + name);
}

}  // namespace

BOOST_AUTO_TEST_CASE(without_a_gpu_it_says_what_works_and_how_to_fix_the_rest) {
  variables["CUDA_VISIBLE_DEVICES"] = "";
  const Answer answer = ask({"doctor"});
  BOOST_TEST(check_named(answer, "witness").at("status") == "ok");
  BOOST_TEST(check_named(answer, "gpu").at("status") == "problem");
  BOOST_TEST(check_named(answer, "gpu").at("fix").is_string());
  BOOST_TEST(check_named(answer, "overlap").at("status") == "note");
  BOOST_TEST(check_named(answer, "recorder").at("status") != "ok");
  CHECK_CONTAINS(invoke({"doctor"}).out, "problem  gpu");
  BOOST_TEST(std::filesystem::is_empty(folder.path()));
}

BOOST_AUTO_TEST_CASE(it_names_variables_that_disturb_the_baseline) {
  variables = {{"CUDA_VISIBLE_DEVICES", ""}, {"CUDA_LAUNCH_BLOCKING", "1"}};
  const Json check = check_named(ask({"doctor"}), "environment");
  BOOST_TEST(check.at("status") == "note");
  CHECK_CONTAINS(check.at("detail").dump(), "CUDA_LAUNCH_BLOCKING");
}

BOOST_AUTO_TEST_CASE(a_program_copied_without_its_libraries_says_so) {
  variables["CUDA_VISIBLE_DEVICES"] = "";
  std::filesystem::create_directory(folder / "bin");
  program = folder / "bin/cuperturb";
  std::filesystem::copy_file(CUPERTURB, program);
  BOOST_TEST(check_named(ask({"doctor"}), "witness").at("status") == "problem");
  check_refusal({"run", "-p", "none", "true"}, "move the whole install tree");
}

#ifdef DESCRIBED_GPU_DIR
BOOST_AUTO_TEST_CASE(it_says_what_the_gpu_can_overlap) {
  const auto overlap_with = [this](const char* copy_engines, const char* concurrent_kernels) {
    variables = {{"LD_LIBRARY_PATH", DESCRIBED_GPU_DIR},
                 {"CUDA_DEVICE_MAX_CONNECTIONS", "2"},
                 {"COPY_ENGINES", copy_engines},
                 {"CONCURRENT_KERNELS", concurrent_kernels}};
    const Json check = check_named(ask({"doctor"}), "overlap");
    return check.at("status").get<std::string>() + ": " + check.at("detail").get<std::string>();
  };
  BOOST_TEST(overlap_with("3", "1") ==
             "ok: Kernels can run together, on 132 multiprocessors. With 3 copy engines, copies in "
             "both directions can run beside kernels. Work queues: 2.");
  const std::string limited = overlap_with("1", "0");
  CHECK_CONTAINS(limited, "note: Kernels cannot run together");
  CHECK_CONTAINS(limited, "With 1 copy engine, one copy at a time");
  const std::string without_engines = overlap_with("0", "1");
  CHECK_CONTAINS(without_engines, "note: Kernels can run together");
  CHECK_CONTAINS(without_engines, "copies cannot run beside kernels");
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
