// Situations that a recorder must cope with, on the driver double: recorded_program SCENARIO
#include "tests/recorder/recorded_program.hpp"

#include <dlfcn.h>
#include <link.h>
#include <nvtx3/nvToolsExt.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <future>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/doubles/driver/workbench.hpp"

namespace cuperturb::testing::recorded_program {
namespace {

using doubles::check;
using doubles::millisecond_ns;
using doubles::Workbench;

constexpr std::uint64_t an_hour_ns = 3'600'000 * millisecond_ns;
/// Several of the recorder's flush periods, with room for a busy machine.
constexpr std::chrono::milliseconds a_while{1500};

void spin_briefly(const Workbench& bench, std::size_t kernels) {
  for (std::size_t launch = 0; launch < kernels; ++launch) {
    bench.spin(bench.streams[0], 1000);
  }
}

void finish_short_kernels(const Workbench& bench) {
  spin_briefly(bench, short_kernels);
  check(cuCtxSynchronize());
}

void every_operation() {
  const Workbench bench;
  CUdeviceptr device = 0;
  void* pinned = nullptr;
  std::array<char, 200> pageable{};
  check(cuMemAlloc(&device, 1000));
  check(cuMemHostAlloc(&pinned, 1000, 0));
  nvtxRangePushA("work");
  bench.spin(bench.streams[0], millisecond_ns, 3);
  check(cuMemcpyHtoDAsync(device, pinned, 100, bench.streams[0]));
  check(cuMemcpyDtoHAsync(pageable.data(), device, 200, bench.streams[0]));
  check(cuMemcpyDtoDAsync(device, device, 300, bench.streams[0]));
  check(cuMemsetD8Async(device, 0, 400, bench.streams[0]));
  check(cuStreamSynchronize(bench.streams[0]));
  nvtxRangePop();
  check(cuCtxSynchronize());
}

void nvtx_first() {
  errno = EDOM;
  nvtxRangePushA("whole");
  std::printf("errno %s\n", errno == EDOM ? "kept" : "changed");
  nvtxMarkA("mark");
  every_operation();
  nvtxRangePop();
}

void timed_kernel() {
  const auto print_time = [] {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    std::printf("%lld\n", static_cast<long long>(now.count()));
  };
  const Workbench bench;
  print_time();
  bench.spin(bench.streams[0], millisecond_ns);
  check(cuCtxSynchronize());
  print_time();
}

void count_cpus_of_both_threads() {
  const auto print_count = [] {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::printf("%d\n", CPU_COUNT(&allowed));
  };
  std::promise<void> initialized;
  std::thread earlier([&] {
    initialized.get_future().wait();
    print_count();
  });
  const Workbench bench;
  initialized.set_value();
  earlier.join();
  print_count();
}

void killed_while_hung() {
  const Workbench bench;
  finish_short_kernels(bench);
  bench.spin(bench.streams[0], an_hour_ns);
  std::this_thread::sleep_for(a_while);
  raise(SIGKILL);
}

void long_kernel() {
  const Workbench bench;
  finish_short_kernels(bench);
  bench.spin(bench.streams[0], std::chrono::nanoseconds(a_while).count());
  finish_short_kernels(bench);
}

void exit_while_running() {
  const Workbench bench;
  finish_short_kernels(bench);
  bench.spin(bench.streams[0], an_hour_ns);
}

void release_context_and_vanish() {
  const Workbench bench;
  finish_short_kernels(bench);
  check(cuDevicePrimaryCtxRelease(0));
  _exit(exit_status);
}

void flood() {
  const Workbench bench;
  bench.spin(bench.streams[0], an_hour_ns);
  spin_briefly(bench, flood_kernels - 1);
}

void launch_from_threads() {
  const Workbench bench;
  std::vector<std::jthread> launchers(threads);
  for (std::jthread& launcher : launchers) {
    launcher = std::jthread([&] {
      spin_briefly(bench, kernels_per_thread / 2);
      std::this_thread::sleep_for(a_while / 3);  // So that buffers come back and are used again.
      spin_briefly(bench, kernels_per_thread / 2);
      check(cuCtxSynchronize());
    });
  }
}

template <typename Work>
void in_a_child(const Work& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  std::printf("child %d\n", status);
}

void fork_after_cuda() {
  const Workbench bench;
  finish_short_kernels(bench);
  in_a_child([] { check(cuDevicePrimaryCtxRelease(0)); });
  finish_short_kernels(bench);
}

void fork_then_exec() {
  const Workbench bench;
  finish_short_kernels(bench);
  in_a_child([] { execl("/proc/self/exe", "recorded_program", "every-operation", nullptr); });
  finish_short_kernels(bench);
}

/// Loads the library that `variable` names, if it is set.
void* load_named_by(const char* variable, int binding) {
  const char* const path = std::getenv(variable);
  void* const library = path != nullptr ? dlopen(path, binding) : nullptr;
  if (path != nullptr && library == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    std::exit(EXIT_FAILURE);
  }
  return library;
}

template <typename Function>
Function* function_in(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

/// Profiles half of its kernels with own_profiler, which it loads before or after CUDA starts.
void profile_itself() {
  const int binding = std::getenv("BIND_LAZILY") != nullptr ? RTLD_LAZY : RTLD_NOW;
  void* const early = load_named_by("EARLY_LIBRARY", binding);
  const Workbench bench;
  finish_short_kernels(bench);
  void* const profiler = early != nullptr ? early : load_named_by("LATE_LIBRARY", binding);
  if (std::getenv("PAUSE") != nullptr) {
    std::this_thread::sleep_for(a_while);
  }
  if (function_in<bool()>(profiler, "start_profiling")()) {
    finish_short_kernels(bench);
    std::printf("profiled %d\n", function_in<int()>(profiler, "stop_profiling")());
  }
}

void profile_itself_from_the_start() {
  void* const profiler = load_named_by("EARLY_LIBRARY", RTLD_NOW);
  function_in<bool()>(profiler, "start_profiling")();
  finish_short_kernels(Workbench());
  std::printf("profiled %d\n", function_in<int()>(profiler, "stop_profiling")());
}

/// Prints each libcupti in the process once it has loaded its libraries.
void list_cupti_copies() {
  load_named_by("EARLY_LIBRARY", RTLD_NOW);
  finish_short_kernels(Workbench());
  load_named_by("LATE_LIBRARY", RTLD_NOW);
  const auto print_if_cupti = [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
    if (std::strstr(library->dlpi_name, "/libcupti.") != nullptr) {
      std::puts(library->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(print_if_cupti, nullptr);
}

void fork_between_nvtx_and_cuda() {
  nvtxMarkA("parent");
  in_a_child([] { finish_short_kernels(Workbench()); });
}

/// The signal would kill the process if any other thread took it.
void wait_for_signal() {
  const Workbench bench;
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  kill(getpid(), SIGUSR1);
  std::this_thread::sleep_for(a_while / 10);
  int received = 0;
  sigwait(&awaited, &received);
}

}  // namespace
}  // namespace cuperturb::testing::recorded_program

int main(int count, char** arguments) {
  using namespace cuperturb::testing::recorded_program;
  const std::map<std::string, void (*)()> scenarios{
      {"every-operation", every_operation},
      {"nvtx-first", nvtx_first},
      {"timed-kernel", timed_kernel},
      {"count-cpus", count_cpus_of_both_threads},
      {"killed-while-hung", killed_while_hung},
      {"long-kernel", long_kernel},
      {"exit-while-running", exit_while_running},
      {"release-context-and-vanish", release_context_and_vanish},
      {"flood", flood},
      {"threads", launch_from_threads},
      {"fork-after-cuda", fork_after_cuda},
      {"fork-between-nvtx-and-cuda", fork_between_nvtx_and_cuda},
      {"fork-then-exec", fork_then_exec},
      {"profile-itself", profile_itself},
      {"profile-itself-from-the-start", profile_itself_from_the_start},
      {"list-cupti-copies", list_cupti_copies},
      {"wait-for-signal", wait_for_signal},
  };
  const auto scenario = count == 2 ? scenarios.find(arguments[1]) : scenarios.end();
  if (scenario == scenarios.end()) {
    std::fputs("usage: recorded_program SCENARIO\n", stderr);
    return 2;
  }
  scenario->second();
  return exit_status;
}
