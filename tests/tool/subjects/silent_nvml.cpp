// An NVML that finds the GPU and refuses every question about it, as it does under MIG.
constexpr int not_supported = 3;
constexpr int no_permission = 4;

#define ANSWER(function, result)                                     \
  extern "C" __attribute__((visibility("default"))) int function() { \
    return result;                                                   \
  }

// NOLINTBEGIN(readability-identifier-naming)
ANSWER(nvmlInit_v2, 0)
ANSWER(nvmlDeviceGetHandleByUUID, 0)
ANSWER(nvmlDeviceGetClockInfo, not_supported)
ANSWER(nvmlDeviceGetCurrentClocksEventReasons, not_supported)
ANSWER(nvmlDeviceGetComputeRunningProcesses_v3, no_permission)
// NOLINTEND(readability-identifier-naming)
