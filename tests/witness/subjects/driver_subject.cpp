// A program on the driver double, with the habits that simulated_program lacks.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "tests/doubles/driver/entry_points.hpp"
#include "tests/doubles/driver/workbench.hpp"
#include "tests/witness/subjects/scenario.hpp"

namespace cuperturb::testing {
namespace {

using doubles::check;
using doubles::millisecond_ns;
using doubles::Workbench;

constexpr std::uint64_t minute_ns = 60'000 * millisecond_ns;

void poll_two_streams() {
  const Workbench bench;
  bench.spin(bench.streams[0], 400 * millisecond_ns);
  bench.spin(bench.streams[1], minute_ns);
  while (cuStreamQuery(bench.streams[1]) == CUDA_ERROR_NOT_READY &&
         cuStreamQuery(bench.streams[0]) == CUDA_ERROR_NOT_READY) {
  }
}

void launch_every_kind_of_handle() {
  const Workbench bench;
  CUkernel kernel = nullptr;
  CUfunction derived = nullptr;
  check(cuLibraryGetKernel(&kernel, nullptr, "_Z6secondv"));
  check(cuKernelGetFunction(&derived, kernel));
  for (CUfunction function :
       {bench.kernel("_Z5firstv"), reinterpret_cast<CUfunction>(kernel), derived}) {
    Workbench::launch(function, 1, nullptr);
  }
  expect(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) ==
             CUDA_ERROR_INVALID_HANDLE,
         "the driver's error comes back");
}

/// As cuBLASLt does.
void derive_before_each_launch() {
  const Workbench bench;
  CUkernel kernel = nullptr;
  check(cuLibraryGetKernel(&kernel, nullptr, "_Z7derivedv"));
  for (int launch = 0; launch < 5; ++launch) {
    CUfunction derived = nullptr;
    check(cuKernelGetFunction(&derived, kernel));
    Workbench::launch(derived, 1, nullptr);
  }
}

void die_while_waiting() {
  const Workbench bench;
  bench.spin(bench.streams[0], 50 * millisecond_ns);
  check(cuStreamSynchronize(bench.streams[0]));
  bench.spin(bench.streams[0], minute_ns);
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    kill(getpid(), SIGKILL);
  }).detach();
  cuCtxSynchronize();
}

void launch_from_many_threads() {
  const Workbench bench;
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&bench] {
      for (unsigned blocks = 1; blocks <= 1000; ++blocks) {
        bench.spin(CU_STREAM_PER_THREAD, 1, blocks);
      }
    });
  }
}

void wait_beside_capture() {
  const Workbench bench;
  CUgraph graph = nullptr;
  check(cuStreamBeginCapture(bench.streams[0], CU_STREAM_CAPTURE_MODE_RELAXED));
  bench.spin(bench.streams[0], 1);
  bench.spin(bench.streams[1], 1);
  check(cuStreamSynchronize(bench.streams[1]));
  check(cuStreamEndCapture(bench.streams[0], &graph));
  check(cuGraphDestroy(graph));
}

void wait_for_short_kernel(const Workbench& bench) {
  bench.spin(bench.streams[1], 1);
  check(cuStreamSynchronize(bench.streams[1]));
}

void wait_beside_long_kernel() {
  const Workbench bench;
  bench.spin(bench.streams[0], minute_ns);
  wait_for_short_kernel(bench);
}

void wait_beside_destroyed_stream() {
  const Workbench bench;
  bench.spin(bench.streams[0], minute_ns);
  check(cuStreamDestroy(bench.streams[0]));
  wait_for_short_kernel(bench);
}

void wait_beside_other_thread() {
  const Workbench bench;
  std::thread([&bench] {
    check(cuCtxSetCurrent(bench.context));
    bench.spin(CU_STREAM_PER_THREAD, minute_ns);
  }).join();
  wait_for_short_kernel(bench);
}

/// The wait names one stream, but the other has ended too.
void wait_for_last_stream() {
  const Workbench bench;
  bench.spin(bench.streams[0], 1);
  wait_for_short_kernel(bench);
}

/// Another thread calls the driver all the while, but leaves the GPU idle.
void wait_beside_busy_thread() {
  const Workbench bench;
  const std::jthread busy([&bench](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      static_cast<void>(bench.kernel("looked_up"));
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  for (int count = 0; count < 1000; ++count) {
    wait_for_short_kernel(bench);
  }
}

int await_launches(std::uint64_t count) {
  return reinterpret_cast<int (*)(std::uint64_t)>(dlsym(RTLD_DEFAULT, "cuperturb_await_launches"))(
      count);
}

void await_uncounted_launches() {
  expect(await_launches(1) == -1, "nothing is counted");
}

void await_counted_launches() {
  const Workbench bench;
  std::atomic<int> woken = 0;
  const auto sleep_until = [&woken](std::uint64_t count) {
    expect(await_launches(count) == 0, "the launches came");
    ++woken;
  };
  const auto expect_woken = [&woken](int count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    expect(woken == count, "nobody wakes early");
  };
  std::thread first(sleep_until, 2);
  std::thread second(sleep_until, 3);

  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  check(cuStreamBeginCapture(bench.streams[0], CU_STREAM_CAPTURE_MODE_RELAXED));
  bench.spin(bench.streams[0], 1);
  check(cuStreamEndCapture(bench.streams[0], &graph));
  check(cuGraphInstantiateWithFlags(&executable, graph, 0));
  cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  check(cuMemsetD8Async(0, 0, 1, bench.streams[0]));
  bench.spin(bench.streams[0], 1);
  expect_woken(0);
  check(cuGraphLaunch(executable, bench.streams[0]));
  first.join();
  expect_woken(1);
  bench.spin(bench.streams[0], 1);
  second.join();
  expect(await_launches(3) == 0, "launches already made count");
}

void wait_in_profiler_window() {
  const Workbench bench;
  check(cuProfilerStart());
  wait_for_short_kernel(bench);
  check(cuProfilerStop());
}

void start_profiler_after_the_early_probes() {
  const Workbench bench;
  for (int wait = 0; wait < 32; ++wait) {
    wait_for_short_kernel(bench);
  }
  check(cuProfilerStart());
  wait_for_short_kernel(bench);
}

/// The recorder is asked for during a capture, which lasts longer than the witness takes to notice.
void ask_for_recorder_in_a_capture() {
  const Workbench bench;
  CUgraph graph = nullptr;
  wait_for_short_kernel(bench);
  check(cuStreamBeginCapture(bench.streams[0], CU_STREAM_CAPTURE_MODE_GLOBAL));
  const char* const folder = std::getenv("CUPERTURB_TRACE_DIR");
  std::ofstream(std::string(folder != nullptr ? folder : ".") + "/attach").flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  bench.spin(bench.streams[0], 1);
  check(cuStreamEndCapture(bench.streams[0], &graph));
  check(cuGraphDestroy(graph));
  for (int launch = 0; launch < 4; ++launch) {
    wait_for_short_kernel(bench);
  }
}

void copy_back() {
  const Workbench bench;
  char result = 0;
  bench.spin(nullptr, 1);
  check(cuMemcpyDtoH(&result, 0, sizeof result));
}

void copy_in_each_direction() {
  const Workbench bench;
  CUdeviceptr first = 0;
  CUdeviceptr second = 0;
  char host = 0;
  check(cuMemAlloc(&first, 1'000'000));
  check(cuMemAlloc(&second, 2'000'000));
  bench.spin(nullptr, 1);
  check(cuMemcpy(first, reinterpret_cast<CUdeviceptr>(&host), 1));
  check(cuMemcpy(second, first, 1));
  check(cuMemcpy(reinterpret_cast<CUdeviceptr>(&host), second, 1));
}

void launch_in_two_contexts() {
  const Workbench bench;
  char other = 0;
  bench.spin(nullptr, 1);
  check(cuCtxSetCurrent(reinterpret_cast<CUcontext>(&other)));
  bench.spin(nullptr, 1);
  check(cuCtxSynchronize());
  check(cuCtxSynchronize_v2(bench.context));
}

}  // namespace
}  // namespace cuperturb::testing

int main(int /*count*/, char** arguments) {
  using namespace cuperturb::testing;
  return play_scenario(
      arguments[1],
      {{"poll-two-streams", poll_two_streams},
       {"launch-every-kind-of-handle", launch_every_kind_of_handle},
       {"derive-before-each-launch", derive_before_each_launch},
       {"start-profiler-after-the-early-probes", start_profiler_after_the_early_probes},
       {"die-while-waiting", die_while_waiting},
       {"launch-from-many-threads", launch_from_many_threads},
       {"wait-beside-capture", wait_beside_capture},
       {"wait-beside-long-kernel", wait_beside_long_kernel},
       {"wait-beside-destroyed-stream", wait_beside_destroyed_stream},
       {"wait-beside-other-thread", wait_beside_other_thread},
       {"wait-for-last-stream", wait_for_last_stream},
       {"wait-beside-busy-thread", wait_beside_busy_thread},
       {"await-uncounted-launches", await_uncounted_launches},
       {"await-counted-launches", await_counted_launches},
       {"wait-in-profiler-window", wait_in_profiler_window},
       {"copy-in-each-direction", copy_in_each_direction},
       {"launch-in-two-contexts", launch_in_two_contexts},
       {"ask-for-recorder-in-a-capture", ask_for_recorder_in_a_capture},
       {"copy-back", copy_back}});
}
