// A profiler that calls the driver from inside the program's calls, from its own thread and at
// exit.
#include <cuda.h>
#include <pthread.h>

#include <cstdlib>
#include <string_view>

#include "tests/doubles/driver_hooks.hpp"

namespace {

/// Enough to fill several chunks while the program's record is open.
constexpr int calls_inside_launch = 2000;

void on_call_leaving(const cuperturb::doubles::SimulatedCall& call) {
  if (std::string_view(call.name) == "cuLaunchKernel") {
    for (int count = 0; count < calls_inside_launch; ++count) {
      cuMemFreeHost(nullptr);
    }
  }
}

void* work_in_background(void* /*argument*/) {
  cuStreamQuery(nullptr);
  return nullptr;
}

constexpr cuperturb::doubles::DriverObserver observer{nullptr, on_call_leaving, nullptr};

}  // namespace

extern "C" int InitializeInjection() {
  fake_driver_observe(&observer);
  pthread_t worker{};
  pthread_create(&worker, nullptr, work_in_background, nullptr);
  pthread_join(worker, nullptr);
  std::atexit([] { cuStreamSynchronize(nullptr); });
  return 1;
}
