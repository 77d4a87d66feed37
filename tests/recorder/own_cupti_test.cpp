// Programs that bring their own libcupti, or use CUPTI themselves.
#include <algorithm>
#include <filesystem>

#include "tests/recorder/recorded_run.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;

const std::string all_profiled =
    "profiled " + std::to_string(recorded_program::short_kernels) + "\n";

std::string reason_to_stand_aside(const RecordedRun& run) {
  return notice_text(run.trace(), format::NoticeCode::stood_aside);
}

/// To the loader, a copy is another library with the same soname.
std::string copy_into(const fs::path& folder, const fs::path& library,
                      const std::string& name = "") {
  const fs::path copy = folder / (name.empty() ? library.filename() : fs::path(name));
  fs::create_directories(folder);
  fs::copy_file(library, copy);
  return copy;
}

/// Any library will do that does not need CUPTI.
std::string add_extension_module(const fs::path& folder, const std::string& name = "module.so") {
  return copy_into(folder, WITNESS, name);
}

void check_records_with(const std::string& cupti, const std::vector<std::string>& command,
                        Variables variables) {
  variables[environment::cupti_path] = "";
  const RecordedRun run = record(command, variables);
  BOOST_TEST(run.result.err == "");
  BOOST_TEST(fs::weakly_canonical(run.result.out) == fs::weakly_canonical(cupti + "\n"));
  check_complete(run.trace());
  BOOST_TEST(run.timeline().operations.size() == recorded_program::short_kernels);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(own_cupti)

BOOST_AUTO_TEST_CASE(the_program_starts_its_profiler_after_the_recorder) {
  const std::vector<std::pair<Variables, std::string>> cases{
      {{{"EARLY_LIBRARY", OWN_PROFILER}}, "libown_profiler.so called cuptiSubscribe"},
      {{{"EARLY_LIBRARY", OWN_PROFILER}, {"BIND_LAZILY", "1"}}, "called cuptiSubscribe"},
      {{{"EARLY_LIBRARY", HARDENED_PROFILER}}, "libhardened_profiler.so called cuptiSubscribe"},
      {{{"LATE_LIBRARY", HARDENED_PROFILER}}, "called cuptiSubscribe"},
      {{{"LATE_LIBRARY", OWN_PROFILER}, {"LD_PRELOAD", WITNESS}}, "called cuptiSubscribe"},
      {{{"EARLY_LIBRARY", OWN_PROFILER}, {"PROFILER_HABIT", "dlsym"}}, "called cuptiSubscribe"},
      {{{"EARLY_LIBRARY", OWN_PROFILER}, {"PROFILER_HABIT", "buffers-only"}},
       "called cuptiActivityRegisterCallbacks"}};
  for (const auto& [variables, reason] : cases) {
    const RecordedRun run = record_scenario("profile-itself", variables);
    check_program_unharmed(run, all_profiled);
    BOOST_TEST(contains(reason_to_stand_aside(run), reason), reason_to_stand_aside(run));
    BOOST_TEST(run.trace().notices.size() == 3U);
    BOOST_TEST(run.timeline().operations.size() == recorded_program::short_kernels);
  }
}

BOOST_AUTO_TEST_CASE(every_mode_stands_aside) {
  for (const char* const mode : {"kernels", "graphs", "serial", "idle", "legacy"}) {
    BOOST_TEST_INFO_SCOPE(mode);
    const RecordedRun run = record_scenario(
        "profile-itself", {{"EARLY_LIBRARY", OWN_PROFILER}, {environment::recorder_mode, mode}});
    check_program_unharmed(run, all_profiled);
    BOOST_TEST(reason_to_stand_aside(run) != "");
  }
}

BOOST_AUTO_TEST_CASE(the_program_starts_its_profiler_before_the_recorder) {
  for (const char* const habit : {"", "buffers-only"}) {
    BOOST_TEST_INFO_SCOPE(habit);
    const RecordedRun run = record_scenario(
        "profile-itself-from-the-start",
        {{"EARLY_LIBRARY", OWN_PROFILER}, {"PROFILER_HABIT", habit}, {"LD_PRELOAD", WITNESS}});
    check_program_unharmed(run, all_profiled);
    BOOST_TEST(contains(reason_to_stand_aside(run), "in use by"));
    BOOST_TEST(run.witness_traces.at(0).cupti_sessions.size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_profiler_that_is_never_started_leaves_the_recorder_at_work) {
  check_records_with(FAKE_CUPTI, {RECORDED_PROGRAM, "list-cupti-copies"},
                     {{"EARLY_LIBRARY", OWN_PROFILER}});
}

BOOST_AUTO_TEST_CASE(cupti_is_not_handed_over_while_it_holds_the_recorders_buffers) {
  const RecordedRun run = record_scenario(
      "profile-itself", {{"EARLY_LIBRARY", OWN_PROFILER}, {"FAKE_CUPTI_HOARD", "1"}});
  check_program_unharmed(run);
  BOOST_TEST(contains(reason_to_stand_aside(run), "libown_profiler.so"));
  BOOST_TEST(std::ranges::any_of(run.trace().notices, [](const Notice& notice) {
    return contains(notice.text, "kept the recorder's buffers");
  }));
}

BOOST_AUTO_TEST_CASE(a_copy_in_a_python_package_is_used_before_the_program_loads_it) {
  for (const char* const package : {"nvidia/cuda_cupti/lib", "nvidia/cu13/lib", "torch/lib"}) {
    const ScratchFolder scratch;
    const fs::path packages = scratch / "odd [name]/site-packages";
    const std::string shipped = copy_into(packages / package, FAKE_CUPTI);
    check_records_with(shipped, {RECORDED_PROGRAM, "list-cupti-copies"},
                       {{"EARLY_LIBRARY", add_extension_module(packages / "framework")},
                        {"LATE_LIBRARY", shipped}});
  }
}

BOOST_AUTO_TEST_CASE(a_copy_in_the_interpreters_environment_is_used) {
  const ScratchFolder scratch;
  const std::string shipped =
      copy_into(scratch / "lib/python3.12/site-packages/nvidia/cuda_cupti/lib", FAKE_CUPTI);
  fs::create_directory(scratch / "bin");
  fs::create_symlink(RECORDED_PROGRAM, scratch / "bin/python3");
  check_records_with(shipped, {scratch / "bin/python3", "list-cupti-copies"}, {});
}

BOOST_AUTO_TEST_CASE(a_copy_in_the_environment_that_only_holds_the_recorder_is_not) {
  const ScratchFolder scratch;
  copy_into(scratch / "site-packages/nvidia/cu13/lib", FAKE_CUPTI);
  const fs::path own = scratch / "site-packages/cuperturb/lib/cuperturb";
  const std::string recorder = copy_into(own, RECORDER);
  const std::string installed = copy_into(scratch / "toolkit", FAKE_CUPTI);
  check_records_with(installed, {RECORDED_PROGRAM, "list-cupti-copies"},
                     {{"CUDA_INJECTION64_PATH", recorder},
                      {"NVTX_INJECTION64_PATH", recorder},
                      {"LD_LIBRARY_PATH", scratch / "toolkit"}});
}

BOOST_AUTO_TEST_CASE(the_copy_that_matches_the_runtime_is_used) {
  for (const std::string major : {"12", "13"}) {
    const ScratchFolder scratch;
    const fs::path folder = scratch / "site-packages/nvidia/cuda_cupti/lib";
    copy_into(folder, FAKE_CUPTI, "libcupti.so.12");
    copy_into(folder, FAKE_CUPTI, "libcupti.so.13");
    const std::string runtime = add_extension_module(scratch / "site-packages/nvidia/cuda_runtime",
                                                     "libcudart.so." + major);
    check_records_with(folder / ("libcupti.so." + major), {RECORDED_PROGRAM, "list-cupti-copies"},
                       {{"EARLY_LIBRARY", runtime}});
  }
}

BOOST_AUTO_TEST_CASE(another_libcupti_of_the_same_soname_never_takes_the_place_of_the_programs) {
  const ScratchFolder scratch;
  const std::string other = copy_into(scratch.path(), FAKE_CUPTI);
  const RecordedRun run = record_scenario(
      "list-cupti-copies", {{environment::cupti_path, other}, {"LATE_LIBRARY", OWN_PROFILER}});
  check_program_unharmed(run, other + "\n" FAKE_CUPTI "\n");
  BOOST_TEST(contains(reason_to_stand_aside(run), FAKE_CUPTI));
}

BOOST_AUTO_TEST_CASE(the_recorder_makes_way_for_a_second_copy) {
  const ScratchFolder scratch;
  const RecordedRun run = record_scenario(
      "profile-itself", {{environment::cupti_path, copy_into(scratch.path(), FAKE_CUPTI)},
                         {"LATE_LIBRARY", OWN_PROFILER},
                         {"PAUSE", "1"}});
  check_program_unharmed(run, all_profiled);
  BOOST_TEST(contains(reason_to_stand_aside(run), FAKE_CUPTI));
  BOOST_TEST(run.trace().notices.size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
