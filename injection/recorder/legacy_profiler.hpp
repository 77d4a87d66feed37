// Simulates what CUDA_PROFILE=1 was believed to do in CUDA 2.1: wait after each launch and copy,
// and keep the process on one CPU.
#pragma once

#include <cuda.h>

#include <atomic>

#include "injection/recorder/driver_calls.hpp"

namespace cuperturb::recorder {

class LegacyProfiler {
 public:
  /// Pins the process. The driver must be loaded.
  void start();

  void call_entered(CallRole role);
  void call_leaving(CallRole role, CUresult result);

 private:
  void wait_unless_capturing();
  void capture_ended();

  std::atomic<CUresult (*)()> synchronize_context_ = nullptr;
  // Waiting for a context ruins a capture on any of its threads. Each side raises its own count
  // before it reads the other's, so a wait and a capture never both go ahead.
  std::atomic<int> captures_ = 0;
  std::atomic<int> waits_ = 0;
};

}  // namespace cuperturb::recorder
