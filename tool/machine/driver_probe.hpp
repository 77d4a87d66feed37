#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cuperturb {

inline constexpr const char* driver_library_name = "libcuda.so.1";

struct VisibleGpu {
  std::string name;
  std::string uuid;  ///< As NVML spells it: "GPU-...".
  int multiprocessors = 0;
  int copy_engines = 0;
  bool concurrent_kernels = false;
  std::optional<bool> shared_by_mps{};  ///< Older drivers do not tell.
};

struct DriverProbe {
  std::string problem;       ///< Why there is no GPU; empty if there is one.
  std::string cuda_version;  ///< The newest that the driver supports, such as "13.0".
  std::vector<VisibleGpu> gpus;
  int init_status = 0;    ///< What cuInit returned.
  std::string library{};  ///< The file that was loaded, with links resolved.
};

/// Asks the CUDA driver from a child process, so that cuperturb itself never holds a GPU.
DriverProbe probe_driver(const std::string& library = driver_library_name);

}  // namespace cuperturb
