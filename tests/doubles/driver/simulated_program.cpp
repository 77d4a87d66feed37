// A driver-API program for the driver double: simulated_program SCENARIO [REPEATS]
// Each repeat is one burst that ends in a wait, and prints its time as "step_ms=".
#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "tests/doubles/driver/workbench.hpp"

namespace cuperturb::doubles {
namespace {

using Step = std::function<void()>;

constexpr std::uint64_t kernel_ns = 2 * millisecond_ns;

Step concurrent(const Workbench& bench) {
  return [&bench] {
    for (CUstream stream : bench.streams) {
      bench.spin(stream, kernel_ns);
    }
  };
}

Step concurrent_with_events(const Workbench& bench) {
  CUevent event = nullptr;
  check(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  return [&bench, event] {
    for (CUstream stream : bench.streams) {
      bench.spin(stream, kernel_ns);
      check(cuEventRecord(event, stream));
    }
  };
}

Step single_stream(const Workbench& bench) {
  return [&bench] {
    for (std::size_t launch = 0; launch < bench.streams.size(); ++launch) {
      bench.spin(bench.streams.front(), kernel_ns);
    }
  };
}

/// Four kernels in turn, each followed by a copy as long as itself: five lengths, or eight.
Step copy_overlap(const Workbench& bench) {
  constexpr std::size_t bytes = kernel_ns * copied_bytes_per_ns;
  CUdeviceptr device = 0;
  void* host = nullptr;
  check(cuMemAlloc(&device, bytes));
  check(cuMemHostAlloc(&host, bytes, 0));
  return [&bench, device, host] {
    for (CUstream stream : bench.streams) {
      bench.spin(stream, kernel_ns, gpu_filling_blocks);
    }
    for (CUstream stream : bench.streams) {
      check(cuMemcpyDtoHAsync(host, device, bytes, stream));
    }
  };
}

/// Four kernels side by side in one graph; three of their streams join the capture by an event.
Step graph(const Workbench& bench) {
  CUstream origin = bench.streams.front();
  CUevent fork = nullptr;
  CUevent join = nullptr;
  check(cuEventCreate(&fork, CU_EVENT_DISABLE_TIMING));
  check(cuEventCreate(&join, CU_EVENT_DISABLE_TIMING));
  check(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
  check(cuEventRecord(fork, origin));
  for (CUstream stream : bench.streams) {
    if (stream == origin) {
      bench.spin(stream, kernel_ns);
      continue;
    }
    check(cuStreamWaitEvent(stream, fork, 0));
    bench.spin(stream, kernel_ns);
    check(cuEventRecord(join, stream));
    check(cuStreamWaitEvent(origin, join, 0));
  }
  CUgraph captured = nullptr;
  CUgraphExec executable = nullptr;
  check(cuStreamEndCapture(origin, &captured));
  check(cuGraphInstantiateWithFlags(&executable, captured, 0));
  check(cuGraphDestroy(captured));
  return [executable, origin] { check(cuGraphLaunch(executable, origin)); };
}

/// The host computes between short launches. HOST_WORK scales that, as a profiler would.
Step host_bound(const Workbench& bench) {
  const char* const scale = std::getenv("HOST_WORK");
  const auto turns = static_cast<int>(100'000 * (scale != nullptr ? std::atof(scale) : 1));
  return [&bench, turns] {
    for (unsigned blocks = 1; blocks <= 8; ++blocks) {
      volatile unsigned state = blocks;
      for (int turn = 0; turn < turns; ++turn) {
        state = state * 5 + 1;
      }
      bench.spin(bench.streams.front(), 20'000, blocks);
    }
  };
}

Step hang_if_serialized(const Workbench& bench) {
  return
      [&bench, wait = bench.kernel("rendezvous_wait"), signal = bench.kernel("rendezvous_signal")] {
        constexpr std::uint64_t deadline_ns = 120'000 * millisecond_ns;
        static Rendezvous rendezvous;
        rendezvous = {};
        Workbench::launch(wait, 1, bench.streams[0], &rendezvous, deadline_ns);
        Workbench::launch(signal, 1, bench.streams[1], &rendezvous);
        bench.spin(bench.streams[0], kernel_ns);
      };
}

}  // namespace
}  // namespace cuperturb::doubles

int main(int count, char** arguments) {
  using namespace cuperturb::doubles;
  const std::map<std::string, Step (*)(const Workbench&)> scenarios{
      {"concurrent", concurrent},
      {"concurrent-with-events", concurrent_with_events},
      {"single-stream", single_stream},
      {"copy-overlap", copy_overlap},
      {"graph", graph},
      {"host-bound", host_bound},
      {"hang-if-serialized", hang_if_serialized},
  };
  const auto scenario = count > 1 ? scenarios.find(arguments[1]) : scenarios.end();
  if (scenario == scenarios.end()) {
    std::fputs("usage: simulated_program SCENARIO [REPEATS]\nscenarios:\n", stderr);
    for (const auto& [name, prepare] : scenarios) {
      std::fprintf(stderr, "  %s\n", name.c_str());
    }
    return 2;
  }

  const Workbench bench;
  const Step submit = scenario->second(bench);
  for (int repeats = count > 2 ? std::atoi(arguments[2]) : 1; repeats > 0; --repeats) {
    const auto begin = std::chrono::steady_clock::now();
    submit();
    check(cuCtxSynchronize());
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - begin;
    std::printf("step_ms=%.3f\n", took.count());
  }
}
