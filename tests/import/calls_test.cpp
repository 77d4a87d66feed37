// A tracer's calls are to say what the witness's would.
#include "analysis/read/profiles/api_names.hpp"
#include "tests/import/importing.hpp"

namespace cuperturb::testing {
namespace {

std::string call_event(const std::string& name, int begin, int duration, int correlation) {
  return event(name.starts_with("cuda") ? "cuda_runtime" : "cuda_driver", name, begin, duration,
               "\"correlation\": " + std::to_string(correlation));
}

std::string kernel_event(int begin, int correlation) {
  return event("kernel", "k", begin, 5,
               R"("stream": 7, "correlation": )" + std::to_string(correlation));
}

/// "cudaFree cuMemFree*", with a star for the calls that have the flag.
std::string calls_marked(const Timeline& timeline, format::CallFlag flag) {
  std::string text;
  for (const HostCall& call : timeline.calls) {
    text += (text.empty() ? "" : " ") + timeline.names[call.api] + (call.has(flag) ? "*" : "");
  }
  return text;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(calls, Importing)

BOOST_AUTO_TEST_CASE(a_name_tells_what_a_call_does) {
  const std::vector<std::tuple<const char*, CallKind, int>> meanings{
      {"cudaLaunchKernelExC_v11060", CallKind::kernel_launch, 0},
      {"hipExtModuleLaunchKernel", CallKind::kernel_launch, 0},
      {"cudaLaunchHostFunc", CallKind::host_function, 0},
      {"cuGraphLaunch", CallKind::graph_launch, 0},
      {"cudaMemcpy_ptds_v7000", CallKind::copy, format::call_synchronous},
      {"cuMemcpyHtoDAsync_v2", CallKind::copy, 0},
      {"cuMemsetD8_v2", CallKind::memset, format::call_synchronous},
      {"cudaDeviceSynchronize", CallKind::context_wait, 0},
      {"cudaStreamQuery", CallKind::stream_wait, format::call_query},
      {"cudaEventSynchronize", CallKind::event_wait, 0},
      {"cudaEventRecordWithFlags", CallKind::event_record, 0},
      {"cudaMallocAsync", CallKind::allocate, 0},
      {"cudaFreeHost", CallKind::release, 0},
      {"cuLibraryLoadData", CallKind::module_load, 0},
      {"cudaGraphAddMemcpyNode", CallKind::other, 0},
      {"cublasSgemm", CallKind::other, 0}};
  for (const auto& [name, kind, flags] : meanings) {
    BOOST_TEST((api_meaning(name).kind == kind && api_meaning(name).flags == flags), name);
  }
}

BOOST_AUTO_TEST_CASE(the_driver_calls_of_the_runtime_are_nested) {
  const Timeline timeline = only_timeline(saved(trace_of({
      call_event("cuLaunchKernel", 10, 4, 1),
      call_event("cudaLaunchKernel", 10, 4, 1),
      call_event("cuCtxSynchronize", 14, 0, 2),
      call_event("cudaFree", 20, 9, 3),
      call_event("cuMemFree_v2", 21, 2, 4),
      call_event("cudaNewWayToWait", 30, 100, 5),
      call_event("cuStreamSynchronize", 31, 90, 6),
      kernel_event(15, 1),
  })));
  BOOST_TEST(calls_marked(timeline, format::call_nested) ==
             "cudaLaunchKernel cuLaunchKernel* cuCtxSynchronize cudaFree cuMemFree* "
             "cudaNewWayToWait cuStreamSynchronize");
}

BOOST_AUTO_TEST_CASE(a_call_that_does_nothing_is_kept_only_if_it_can_have_waited) {
  const Timeline timeline = only_timeline(saved(trace_of(
      {call_event("cudaGetDevice", 10, 49, 1), call_event("cudaFuncSetAttribute", 100, 50, 2),
       call_event("cudaEventQuery", 200, 0, 3), kernel_event(15, 9)})));
  BOOST_TEST(calls_marked(timeline, format::call_query) == "cudaFuncSetAttribute cudaEventQuery*");
}

BOOST_AUTO_TEST_CASE(captured_calls_submit_nothing_and_a_graph_launch_submits_all) {
  const Timeline timeline = only_timeline(saved(trace_of({
      call_event("cudaStreamBeginCapture", 10, 1, 1),
      call_event("cudaLaunchKernel", 12, 1, 2),
      call_event("cudaEventRecord", 14, 1, 3),
      call_event("cudaLaunchKernelExC", 16, 1, 4),
      call_event("cudaStreamEndCapture", 18, 1, 5),
      call_event("cudaMemsetAsync", 20, 1, 6),
      call_event("cudaGraphLaunch", 22, 1, 7),
      kernel_event(17, 4),
      kernel_event(30, 7),
      kernel_event(40, 7),
  })));
  BOOST_TEST(calls_marked(timeline, format::call_captured) ==
             "cudaStreamBeginCapture cudaLaunchKernel* cudaEventRecord* cudaLaunchKernelExC "
             "cudaStreamEndCapture cudaMemsetAsync cudaGraphLaunch");
  BOOST_TEST(!timeline.operations.at(0).in_graph);
  BOOST_TEST((timeline.operations.at(1).in_graph && timeline.operations.at(2).in_graph));
  BOOST_TEST(timeline.calls.back().stream == 7U);
}

BOOST_AUTO_TEST_CASE(a_call_that_kineto_cannot_name_is_known_by_its_number_or_its_work) {
  const Timeline timeline = only_timeline(saved(trace_of({
      event("cuda_runtime", "INVALID", 10, 1, R"("cbid": 370, "correlation": 1)"),
      event("cuda_runtime", "INVALID", 20, 1, R"("cbid": 9999, "correlation": 2)"),
      kernel_event(30, 2),
  })));
  BOOST_TEST((timeline.calls.at(0).kind == CallKind::event_record));
  BOOST_TEST((timeline.calls.at(1).kind == CallKind::kernel_launch));
}

BOOST_AUTO_TEST_CASE(a_wait_for_an_event_tells_where_that_was_recorded) {
  const Timeline timeline = only_timeline(saved(trace_of({
      call_event("cudaEventRecord", 10, 1, 1),
      call_event("cudaStreamWaitEvent", 20, 1, 2),
      call_event("cudaStreamSynchronize", 30, 1, 3),
      event("cuda_sync", "Stream Wait Event", 20, 1,
            R"("wait_on_stream": 20, "wait_on_cuda_event_record_corr_id": 1,
               "wait_on_cuda_event_id": 0, "stream": 24, "correlation": 2)"),
      kernel_event(30, 9),
  })));
  const auto told = [&timeline](std::size_t index) {
    return std::pair<int, int>(timeline.calls.at(index).stream, timeline.calls.at(index).subject);
  };
  BOOST_TEST((told(0) == std::pair(20, 1)));
  BOOST_TEST((told(1) == std::pair(24, 1)));
  BOOST_TEST((told(2) == std::pair(0, 0)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
