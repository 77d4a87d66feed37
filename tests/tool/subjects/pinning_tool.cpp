// A preloaded stand-in for a profiler. It pins threads that call usleep, as PINNING_TOOL_MODE says:
//   moment   the main thread, and puts the mask back at once
//   worker   every thread but the main one, for good
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <string_view>

namespace {

/// Returns the mask that the thread had.
cpu_set_t pin_to_first_cpu() {
  cpu_set_t before{};
  sched_getaffinity(0, sizeof before, &before);
  int first = 0;
  while (!CPU_ISSET(first, &before)) {
    ++first;
  }
  cpu_set_t narrow{};
  CPU_SET(first, &narrow);
  sched_setaffinity(0, sizeof narrow, &narrow);
  return before;
}

}  // namespace

extern "C" int usleep(useconds_t duration_us) {
  const char* const setting = std::getenv("PINNING_TOOL_MODE");
  const std::string_view mode = setting != nullptr ? setting : "";
  const bool is_main = gettid() == getpid();
  if (mode == "moment" && is_main) {
    const cpu_set_t before = pin_to_first_cpu();
    sched_setaffinity(0, sizeof before, &before);
  } else if (mode == "worker" && !is_main) {
    pin_to_first_cpu();
  }
  const timespec duration{duration_us / 1'000'000, duration_us % 1'000'000 * 1000L};
  return nanosleep(&duration, nullptr);
}
