// A library that is linked to the driver and loaded with RTLD_LOCAL, like a Python extension.
#include "tests/doubles/driver/workbench.hpp"

extern "C" void run_plugin() {
  const cuperturb::doubles::Workbench bench;
  bench.spin(bench.streams[0], 1);
}
