// Whatever goes wrong, the program runs as it would alone, and the trace says what is missing.
#include <link.h>
#include <sys/auxv.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "tests/recorder/recorded_run.hpp"

namespace cuperturb::testing {
namespace {

using format::NoticeCode;
using recorded_program::short_kernels;

void check_never_attached(const RecordedRun& run, NoticeCode code, const std::string& reason) {
  BOOST_TEST(run.trace().notices.size() == 1U);
  BOOST_TEST(contains(notice_text(run.trace(), code), reason), notice_text(run.trace(), code));
  BOOST_TEST(!run.trace().cut_short());
}

RecordedRun record_with_failing(const std::string& function) {
  RecordedRun run = record_scenario("nvtx-first", {{"FAKE_CUPTI_FAIL", function}});
  check_program_unharmed(run, "errno kept\n");
  return run;
}

/// Runs a copy of the recorder from `folder`, with the system's list of libraries out of sight.
RecordedRun record_from(const ScratchFolder& folder) {
  Dl_info loader{};
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader);
  const std::filesystem::path copy = folder / "libcuperturb_recorder.so";
  std::filesystem::copy_file(RECORDER, copy);
  return record({loader.dli_fname, "--inhibit-cache", RECORDED_PROGRAM, "every-operation"},
                {{"CUDA_INJECTION64_PATH", copy},
                 {"NVTX_INJECTION64_PATH", ""},
                 {"LD_LIBRARY_PATH", ""},
                 {environment::cupti_path, ""}});
}

/// Distributions that package CUPTI put it where the loader always looks.
bool system_lacks_cupti(boost::unit_test::test_unit_id /*test*/) {
  Dl_info libc{};
  dladdr(dlsym(RTLD_NEXT, "getpid"), &libc);
  return !std::filesystem::exists(std::filesystem::path(libc.dli_fname).parent_path() /
                                  std::filesystem::path(FAKE_CUPTI).filename());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(endings)

BOOST_AUTO_TEST_CASE(a_killed_process_keeps_what_finished_before_its_hung_kernel) {
  const RecordedRun run = record_scenario("killed-while-hung");
  BOOST_TEST(run.result.status == 128 + SIGKILL);
  BOOST_TEST(run.trace().cut_short());
  BOOST_TEST(!run.trace().damaged);
  BOOST_TEST(run.timeline().operations.size() == short_kernels);
}

BOOST_AUTO_TEST_CASE(a_long_kernel_keeps_its_times_and_nothing_is_written_twice) {
  const RecordedRun run = record_scenario("long-kernel");
  check_complete(run.trace());
  BOOST_TEST(run.timeline().operations.size() == 2 * short_kernels + 1);
  BOOST_TEST(run.timeline().untimed_operations == 0U);
}

BOOST_AUTO_TEST_CASE(a_kernel_still_running_at_exit_is_kept_without_times) {
  const RecordedRun run = record_scenario("exit-while-running");
  check_program_unharmed(run);
  check_complete(run.trace());
  BOOST_TEST(run.timeline().operations.size() == short_kernels);
  BOOST_TEST(run.timeline().untimed_operations == 1U);
}

BOOST_AUTO_TEST_CASE(records_are_collected_when_a_context_goes) {
  const RecordedRun run = record_scenario("release-context-and-vanish");
  check_program_unharmed(run);
  BOOST_TEST(run.trace().cut_short());
  BOOST_TEST(run.timeline().operations.size() == short_kernels);
}

BOOST_AUTO_TEST_CASE(a_forked_child_leaves_the_trace_alone) {
  const RecordedRun run = record_scenario("fork-after-cuda");
  check_program_unharmed(run, "child 0\n");
  check_complete(run.trace());
  BOOST_TEST(run.timeline().operations.size() == 2 * short_kernels);
}

BOOST_AUTO_TEST_CASE(fork_then_exec_after_cuda_starts_gives_each_program_its_own_traces) {
  const RecordedRun run = record_scenario("fork-then-exec", {{"LD_PRELOAD", WITNESS}});
  check_program_unharmed(
      run, "child " + std::to_string(W_EXITCODE(recorded_program::exit_status, 0)) + "\n");
  BOOST_TEST_REQUIRE(run.traces.size() == 2U);
  check_complete(run.traces[0]);
  check_complete(run.traces[1]);
  BOOST_TEST(run.traces[0].timeline.operations.size() == 2 * short_kernels);
  BOOST_TEST(run.traces[1].timeline.operations.size() == 5U);

  std::vector<std::ptrdiff_t> launches;
  launches.reserve(run.witness_traces.size());
  for (const ProcessTrace& image : run.witness_traces) {
    launches.push_back(
        std::ranges::count(image.timeline.calls, CallKind::kernel_launch, &HostCall::kind));
  }
  BOOST_TEST(launches == (std::vector<std::ptrdiff_t>{2 * short_kernels, 0, 1}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_child_that_inherits_cupti_says_why_it_is_not_recorded) {
  const RecordedRun run = record_scenario("fork-between-nvtx-and-cuda");
  check_program_unharmed(run, "child 0\n");
  BOOST_TEST_REQUIRE(run.traces.size() == 2U);
  check_complete(run.traces[0]);
  BOOST_TEST(run.traces[0].timeline.operations.empty());
  BOOST_TEST(contains(notice_text(run.traces[1], NoticeCode::failed), "fork"));
}

BOOST_AUTO_TEST_CASE(the_flushing_thread_takes_no_signal) {
  check_program_unharmed(record_scenario("wait-for-signal"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(losses)

BOOST_AUTO_TEST_CASE(what_cupti_drops_is_counted) {
  const RecordedRun run = record_scenario("fork-after-cuda", {{"FAKE_CUPTI_DROP", "3"}});
  BOOST_TEST(run.trace().lost_records == 3U);
  BOOST_TEST(run.timeline().operations.size() == 2 * short_kernels - 3);
}

BOOST_AUTO_TEST_CASE(kernels_with_zero_timestamps_are_counted_and_left_out) {
  const RecordedRun run = record_scenario("fork-after-cuda", {{"FAKE_CUPTI_UNTIMED", "3"}});
  BOOST_TEST(run.timeline().untimed_operations == 3U);
  BOOST_TEST(run.timeline().operations.size() == 2 * short_kernels - 3);
  BOOST_TEST(run.timeline().operations.at(0).start > run.trace().opened);
}

BOOST_AUTO_TEST_CASE(buffers_are_bounded_and_the_overflow_is_counted) {
  const RecordedRun run = record_scenario("flood", {{environment::recorder_mode, "kernels"}});
  check_program_unharmed(run);
  BOOST_TEST(run.trace().lost_records > 0U);
  BOOST_TEST(run.trace().lost_records + run.timeline().untimed_operations ==
             recorded_program::flood_kernels);
}

BOOST_AUTO_TEST_CASE(an_old_cupti_is_never_refused_a_buffer) {
  const RecordedRun run = record_scenario(
      "flood", {{environment::recorder_mode, "kernels"}, {"FAKE_CUPTI_VERSION", "26"}});
  check_program_unharmed(run);
  BOOST_TEST(run.timeline().untimed_operations == recorded_program::flood_kernels);
}

BOOST_AUTO_TEST_CASE(unreadable_records_count_as_lost) {
  BOOST_TEST(record_with_failing("cuptiActivityGetNextRecord:5").trace().lost_records > 0U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(failures)

BOOST_AUTO_TEST_CASE(a_call_fails_while_attaching) {
  for (const char* function :
       {"cuptiGetVersion", "cuptiSubscribe", "cuptiGetTimestamp", "cuptiSetThreadIdType",
        "cuptiActivityRegisterCallbacks", "cuptiGetCallbackName", "cuptiEnableCallback",
        "cuptiActivityEnable", "cuptiActivityEnable:9"}) {
    BOOST_TEST_CONTEXT(function) {
      check_never_attached(record_with_failing(function), NoticeCode::failed, "CUPTI could not");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_call_fails_while_flushing) {
  for (const char* function : {"cuptiActivityFlushAll", "cuptiActivityGetNumDroppedRecords"}) {
    BOOST_TEST_CONTEXT(function) {
      const RecordedRun run = record_with_failing(function);
      BOOST_TEST(contains(notice_text(run.trace(), NoticeCode::failed), "CUPTI_ERROR_UNKNOWN"));
      BOOST_TEST(run.trace().cut_short());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_call_fails_that_recording_can_do_without) {
  for (const char* function : {"cuptiActivitySetAttribute", "InitializeInjectionNvtx2"}) {
    BOOST_TEST_CONTEXT(function) {
      const RecordedRun run = record_with_failing(function);
      BOOST_TEST(notice_text(run.trace(), NoticeCode::failed) == "");
      BOOST_TEST(run.timeline().operations.size() == 5U);
    }
  }
}

BOOST_AUTO_TEST_CASE(early_nvtx_is_kept_from_the_cupti_that_it_crashes) {
  const RecordedRun run = record_scenario("nvtx-first", {{"FAKE_CUPTI_VERSION", "130000"}});
  BOOST_TEST(contains(notice_text(run.trace(), NoticeCode::remark), "NVTX"));
  BOOST_TEST(run.timeline().ranges.empty());
  BOOST_TEST(run.timeline().operations.size() == 5U);
}

#if CUDA_MAJOR > 12 || CUDA_MINOR >= 2
BOOST_AUTO_TEST_CASE(cupti_has_a_fatal_error) {
  const RecordedRun run =
      record_scenario("every-operation", {{"FAKE_CUPTI_FATAL_AT", "cuLaunchKernel"}});
  check_program_unharmed(run);
  BOOST_TEST(contains(notice_text(run.trace(), NoticeCode::failed), "out of device memory"));
  BOOST_TEST(run.trace().cut_short());
}
#endif

BOOST_AUTO_TEST_CASE(the_mode_is_unknown) {
  const RecordedRun run = record_scenario("every-operation", {{environment::recorder_mode, "x"}});
  check_program_unharmed(run);
  check_never_attached(run, NoticeCode::failed, "kernels, api, graphs, serial, idle, legacy");
}

BOOST_AUTO_TEST_CASE(the_chosen_cupti_will_not_do) {
  const std::vector<std::pair<Variables, std::string>> cases{
      {{{environment::cupti_path, "/missing.so"}}, "/missing.so"},
      {{{environment::cupti_path, FAKE_DRIVER}}, "has no cuptiGetVersion"},
      {{{"FAKE_CUPTI_VERSION", "17"}}, "older than CUDA 11.8"}};
  for (const auto& [variables, reason] : cases) {
    const RecordedRun run = record_scenario("every-operation", variables);
    check_program_unharmed(run);
    check_never_attached(run, NoticeCode::failed, reason);
  }
}

BOOST_AUTO_TEST_CASE(there_is_no_cupti, *boost::unit_test::precondition(system_lacks_cupti)) {
  const RecordedRun run = record_from(ScratchFolder());
  check_program_unharmed(run);
  check_never_attached(run, NoticeCode::failed, environment::cupti_path);
}

BOOST_AUTO_TEST_CASE(the_only_cupti_is_beside_the_recorder,
                     *boost::unit_test::precondition(system_lacks_cupti)) {
  const ScratchFolder folder;
  std::filesystem::create_symlink(FAKE_CUPTI,
                                  folder / std::filesystem::path(FAKE_CUPTI).filename());
  check_complete(record_from(folder).trace());
}

BOOST_AUTO_TEST_CASE(the_trace_cannot_be_written) {
  check_program_unharmed(
      record_scenario("every-operation", {{environment::trace_dir, "/dev/null/traces"}}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(other_tools)

BOOST_AUTO_TEST_CASE(one_has_subscribed) {
  const RecordedRun run = record_scenario("nvtx-first", {{"FAKE_CUPTI_SUBSCRIBER", "Rival"}});
  check_program_unharmed(run, "errno kept\n");
  check_never_attached(run, NoticeCode::stood_aside, CUDA_MAJOR >= 13 ? "Rival" : "another tool");
}

BOOST_AUTO_TEST_CASE(one_holds_the_drivers_variable) {
  for (const char* nvtx_variable : {"", RECORDER}) {
    const RecordedRun run =
        record_scenario("every-operation", {{"LD_PRELOAD", RECORDER},
                                            {"CUDA_INJECTION64_PATH", "/opt/other-tool.so"},
                                            {"NVTX_INJECTION64_PATH", nvtx_variable}});
    check_program_unharmed(run);
    check_never_attached(run, NoticeCode::stood_aside, "/opt/other-tool.so");
  }
}

BOOST_AUTO_TEST_CASE(one_takes_over_the_buffers) {
  const RecordedRun run =
      record_scenario("every-operation", {{"FAKE_CUPTI_TAKEOVER_AT", "cuLaunchKernel"}});
  check_program_unharmed(run);
  BOOST_TEST(contains(notice_text(run.trace(), NoticeCode::stood_aside), "took over"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
