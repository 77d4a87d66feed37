// Opens an NVTX range before each launch and closes none: unclosed_ranges COUNT
#include <nvtx3/nvToolsExt.h>

#include "tests/doubles/driver/workbench.hpp"

int main(int /*count*/, char** arguments) {
  const cuperturb::doubles::Workbench bench;
  for (long left = std::atol(arguments[1]); left > 0; --left) {
    nvtxRangePushA("step");
    bench.spin(bench.streams[0], 1);
    cuperturb::doubles::check(cuCtxSynchronize());
  }
}
