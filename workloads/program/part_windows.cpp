#include "workloads/program/part_windows.hpp"

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "cuperturb/environment.hpp"
#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {

std::int64_t trace_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

void note_part_window(std::int64_t begin_ns, std::int64_t end_ns, const std::string& argument) {
  const char* folder = std::getenv(environment::trace_dir);
  if (folder == nullptr || *folder == '\0') {
    return;
  }
  std::error_code shows_when_writing;
  std::filesystem::create_directories(folder, shows_when_writing);
  const std::filesystem::path path = std::filesystem::path(folder) / "parts";
  std::ofstream file(path, std::ios::app);
  file << begin_ns << ' ' << end_ns << ' ' << argument << '\n' << std::flush;
  if (!file) {
    throw Failure("cannot write " + path.string());
  }
}

}  // namespace cuperturb::workloads
