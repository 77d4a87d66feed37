#include "workloads/common/phase.hpp"

#include <nvtx3/nvToolsExt.h>

#include <chrono>

namespace cuperturb::workloads {
namespace {

using HostClock = std::chrono::steady_clock;

class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  ~NvtxRange() { nvtxRangePop(); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
};

double milliseconds(HostClock::duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

}  // namespace

void wait_for_device() {
  check(cudaDeviceSynchronize(), "finish the GPU's work");
}

void warm_up(const Submit& submit) {
  wait_for_device();
  const NvtxRange range("warm_up");
  submit();
  wait_for_device();
}

void run_burst(Phase& phase, const KernelLog& log, const Submit& submit) {
  const std::size_t launched = log.size();
  const NvtxRange range(phase.name.c_str());
  const auto begin = HostClock::now();
  submit();
  const auto submitted = HostClock::now();
  wait_for_device();
  phase.span_ms.push_back(milliseconds(HostClock::now() - begin));
  phase.submit_ms.push_back(milliseconds(submitted - begin));
  phase.first_kernel = launched - phase.kernel_count;
  phase.kernel_count += log.size() - launched;
}

Phase run_phase(const std::string& name, int repeats, const KernelLog& log, const Submit& submit) {
  Phase phase;
  phase.name = name;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    run_burst(phase, log, submit);
  }
  return phase;
}

}  // namespace cuperturb::workloads
