// Pins the calling thread on request and never restores it, as a communication library may.
#include <sched.h>

extern "C" void narrow_mask() {
  cpu_set_t mask{};
  CPU_SET(sched_getcpu(), &mask);
  sched_setaffinity(0, sizeof mask, &mask);
}
