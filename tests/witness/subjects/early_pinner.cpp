// Pins the process from a constructor that runs before the witness's, as OpenMP runtimes do.
#include <sched.h>

namespace {

[[gnu::constructor]] void pin_to_current_cpu() {
  cpu_set_t mask{};
  CPU_SET(sched_getcpu(), &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}

}  // namespace
