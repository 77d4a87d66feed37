// Launches an empty kernel in the ways that cost.py times, and prints figures as NAME=VALUE.
#include <cuda.h>
#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

#include "injection/witness/cycle_counter.hpp"

namespace {

constexpr const char* usage = R"(usage: launch_loop MODE
  probe                             fails unless there is a GPU
  storm LAUNCHES SECONDS            launches in bursts until either is reached
  blocks THREADS ROUNDS SIZE CLOCK  times blocks through and past the witness; CLOCK: cpu, wall
  idle THREADS SECONDS              sleeps, and tells how busy its parent is meanwhile
)";

constexpr const char* empty_kernel_ptx = R"(
.version 6.0
.target sm_50
.address_size 64
.visible .entry empty() { ret; }
)";

/// Fits in the driver's queue, so that no launch waits for the GPU.
constexpr long burst_launches = 500;
constexpr long warm_up_launches = 10 * burst_launches;
constexpr double ns_per_second = 1e9;

using Dlsym = void* (*)(void*, const char*);
using Launch = decltype(&cuLaunchKernel);

void require(bool holds, const std::string& claim) {
  if (!holds) {
    std::fprintf(stderr, "launch_loop: not true: %s\n", claim.c_str());
    _exit(EXIT_FAILURE);
  }
}

void check(CUresult result) {
  if (result != CUDA_SUCCESS) {
    require(false, "a driver call succeeds (error " + std::to_string(result) + ")");
  }
}

double now_ns(clockid_t clock = CLOCK_MONOTONIC) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * ns_per_second + static_cast<double>(now.tv_nsec);
}

template <typename Function>
Function driver_function(const char* name, Dlsym look_up = dlsym) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  require(driver != nullptr, "there is a CUDA driver");
  void* const found = look_up(driver, name);
  require(found != nullptr, std::string("the driver has ") + name);
  return reinterpret_cast<Function>(found);
}

#define DRIVER(name) driver_function<decltype(&(name))>(#name)

/// The C library's own, which finds the driver's functions and not the witness's wrappers.
Dlsym unwatched_dlsym() {
  void* const library = dlopen("libdl.so.2", RTLD_NOW);
  require(library != nullptr, "there is a libdl");
  return reinterpret_cast<Dlsym>(dlsym(library, "dlsym"));
}

struct Gpu {
  CUcontext context = nullptr;
  CUfunction kernel = nullptr;
  Launch launch = DRIVER(cuLaunchKernel);
  decltype(&cuStreamSynchronize) wait = DRIVER(cuStreamSynchronize);

  Gpu() {
    CUmodule module = nullptr;
    check(DRIVER(cuInit)(0));
    check(DRIVER(cuDevicePrimaryCtxRetain)(&context, 0));
    check(DRIVER(cuCtxSetCurrent)(context));
    check(DRIVER(cuModuleLoadData)(&module, empty_kernel_ptx));
    check(DRIVER(cuModuleGetFunction)(&kernel, module, "empty"));
  }

  [[nodiscard]] CUstream stream_for_this_thread() const {
    CUstream stream = nullptr;
    check(DRIVER(cuCtxSetCurrent)(context));
    check(DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
  }

  /// Returns the time that the launches took, without the wait that follows them.
  double burst(Launch route, CUstream stream, long launches,
               clockid_t clock = CLOCK_MONOTONIC) const {
    const double begin = now_ns(clock);
    for (long made = 0; made < launches; ++made) {
      check(route(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
    }
    const double took = now_ns(clock) - begin;
    check(wait(stream));
    return took;
  }
};

/// Processes that run on the same CPU differ less. Threads that exist already stay where they are.
void pin_to_last_cpu() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  for (int cpu = 0; CPU_COUNT(&mask) > 1; ++cpu) {
    CPU_CLR(cpu, &mask);
  }
  sched_setaffinity(0, sizeof mask, &mask);
}

void storm(long launches, double seconds) {
  const Gpu gpu;
  CUstream stream = gpu.stream_for_this_thread();
  for (long made = 0; made < warm_up_launches; made += burst_launches) {
    gpu.burst(gpu.launch, stream, burst_launches);
  }
  pin_to_last_cpu();
  const double begin = now_ns();
  long made = 0;
  for (; made < launches && now_ns() < begin + seconds * ns_per_second; made += burst_launches) {
    gpu.burst(gpu.launch, stream, burst_launches);
  }
  std::printf("launch_ns=%.2f\n", (now_ns() - begin) / static_cast<double>(made));
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  std::printf("launches=%ld\npeak_kib=%ld\n", warm_up_launches + made, used.ru_maxrss);
}

Launch direct_launch = nullptr;

/// The least that any observer adds: a call of its own, and the time before and after.
template <typename... Parameters>
CUresult timed_launch(Parameters... arguments) {
  static thread_local volatile std::uint64_t moment = 0;
  moment = cuperturb::witness::read_cycle_counter();
  const CUresult result = direct_launch(arguments...);
  moment = cuperturb::witness::read_cycle_counter() - moment;
  return result;
}

template <typename... Parameters>
CUresult stamped_launch(Parameters... arguments) {
  [[maybe_unused]] static thread_local volatile std::uint64_t moment = 0;
  const CUresult result = direct_launch(arguments...);
  moment = cuperturb::witness::read_cycle_counter();
  return result;
}

void blocks(long thread_count, long rounds, long size, clockid_t clock) {
  const Gpu gpu;
  direct_launch = driver_function<Launch>("cuLaunchKernel", unwatched_dlsym());
  require(direct_launch != gpu.launch, "the witness is loaded");
  const std::array<Launch, 4> routes{direct_launch, gpu.launch, timed_launch, stamped_launch};
  std::vector<std::array<double, routes.size()>> times(thread_count * rounds);
  // All threads take the same route at the same time.
  std::barrier together(thread_count);
  const auto work = [&](long thread) {
    CUstream stream = gpu.stream_for_this_thread();
    gpu.burst(gpu.launch, stream, size);
    for (long round = 0; round < rounds; ++round) {
      for (std::size_t turn = 0; turn < routes.size(); ++turn) {
        const std::size_t route = (round + turn) % routes.size();
        together.arrive_and_wait();
        times[round * thread_count + thread][route] = gpu.burst(routes[route], stream, size, clock);
      }
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (long thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back(work, thread);
  }
  std::ranges::for_each(threads, &std::thread::join);
  const auto calls = static_cast<double>(size);
  for (const auto& [direct, watched, timed, stamped] : times) {
    std::printf("direct_ns=%.2f\nwatched_ns=%.2f\ntimed_ns=%.2f\nstamped_ns=%.2f\n", direct / calls,
                watched / calls, timed / calls, stamped / calls);
  }
}

void idle(long thread_count, double seconds) {
  for (long thread = 1; thread < thread_count; ++thread) {
    std::thread(pause).detach();
  }
  clockid_t parent{};
  require(clock_getcpuclockid(getppid(), &parent) == 0, "the parent's CPU time can be read");
  // A supervisor takes its first samples sooner.
  const std::chrono::duration<double> time(seconds);
  std::this_thread::sleep_for(time / 2);
  const double begin = now_ns();
  const double parent_before = now_ns(parent);
  std::this_thread::sleep_for(time);
  std::printf("parent_share=%.6f\n", (now_ns(parent) - parent_before) / (now_ns() - begin));
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  const auto is = [&](const char* mode, std::size_t operands) {
    return words.size() == operands + 1 && words[0] == mode;
  };
  if (is("probe", 0)) {
    check(DRIVER(cuInit)(0));
  } else if (is("storm", 2)) {
    storm(std::stol(words[1]), std::stod(words[2]));
  } else if (is("blocks", 4)) {
    blocks(std::stol(words[1]), std::stol(words[2]), std::stol(words[3]),
           words[4] == "cpu" ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC);
  } else if (is("idle", 2)) {
    idle(std::stol(words[1]), std::stod(words[2]));
  } else {
    std::fputs(usage, stderr);
    return 2;
  }
}
