#include "tool/profilers/usual_folders.hpp"

#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "tool/machine/executable.hpp"

namespace cuperturb {
namespace {

std::vector<std::string> usual_folders() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* const toolkit = std::getenv(variable)) {
      folders.push_back(std::string(toolkit) + "/bin");
    }
  }
  // Nsight Compute brings an nsys too, but one that may be unable to convert its own report.
  folders.insert(folders.end(),
                 {"/usr/local/cuda/bin", "/usr/local/cuda-*/bin", "/opt/cuda/bin",
                  "/opt/nvidia/nsight-systems*/*/bin", "/opt/nvidia/nsight-compute/*",
                  "/usr/local/NVIDIA-Nsight-Compute*", "/opt/nvidia/hpc_sdk/*/*/compilers/bin",
                  "/opt/nvidia/nsight-compute/*/host/target-linux-*"});
  return folders;
}

std::vector<std::string> newest_first(const std::string& pattern) {
  glob_t matches{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches) == 0) {
    paths.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  }
  globfree(&matches);
  std::sort(paths.begin(), paths.end(),
            [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) > 0; });
  return paths;
}

}  // namespace

std::optional<std::string> locate_tool(const std::string& program) {
  if (find_executable(program)) {
    return program;
  }
  if (program.find('/') != std::string::npos) {
    return std::nullopt;
  }
  for (const std::string& folder : usual_folders()) {
    for (const std::string& path : newest_first(std::filesystem::path(folder) / program)) {
      if (find_executable(path)) {
        return path;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cuperturb
