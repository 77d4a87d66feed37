#include "tool/supervise/cpu_quota.hpp"

#include <map>
#include <sstream>
#include <string>
#include <vector>
#include "tool/supervise/proc_files.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

bool lists_cpu(const std::string& controllers) {
  return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

/// Each line is "ID:CONTROLLERS:PATH", and version 2 names no controller.
fs::path own_cgroup(const fs::path& root, bool is_v2) {
  std::istringstream lines(read_proc_file(root / "proc/self/cgroup"));
  for (std::string id, controllers, path;
       std::getline(std::getline(std::getline(lines, id, ':'), controllers, ':'), path);) {
    if (is_v2 ? controllers.empty() : lists_cpu(controllers)) {
      return path;
    }
  }
  return "/";
}

std::optional<CpuQuota> quota_in(const fs::path& folder, bool is_v2) {
  std::istringstream limit(is_v2 ? read_proc_file(folder / "cpu.max")
                                 : read_proc_file(folder / "cpu.cfs_quota_us") +
                                       read_proc_file(folder / "cpu.cfs_period_us"));
  Nanoseconds allowed = 0;
  Nanoseconds period = 0;
  // Without a limit it says "max", or -1.
  if (!(limit >> allowed >> period) || allowed <= 0 || period <= 0) {
    return std::nullopt;
  }
  std::map<std::string, Nanoseconds> counters;
  std::istringstream lines(read_proc_file(folder / "cpu.stat"));
  for (std::string name; lines >> name;) {
    lines >> counters[name];
  }
  return CpuQuota{static_cast<double>(allowed) / static_cast<double>(period), period * microsecond,
                  static_cast<std::uint64_t>(counters["nr_throttled"]),
                  is_v2 ? counters["throttled_usec"] * microsecond : counters["throttled_time"]};
}

}  // namespace

std::optional<CpuQuota> read_cpu_quota(const fs::path& root) {
  std::optional<CpuQuota> tightest;
  std::istringstream mounts(read_proc_file(root / "proc/self/mountinfo"));
  for (std::string line; std::getline(mounts, line);) {
    const bool is_v2 = line.find(" - cgroup2 ") != std::string::npos;
    if (!is_v2 && (line.find(" - cgroup ") == std::string::npos ||
                   !lists_cpu(line.substr(line.rfind(' ') + 1)))) {
      continue;
    }
    std::string skipped;
    std::string mounted;
    std::string place;
    std::istringstream(line) >> skipped >> skipped >> skipped >> mounted >> place;
    // A container is shown only its own part of the tree. Every cgroup on the way down may limit
    // it.
    const fs::path below = own_cgroup(root, is_v2).lexically_relative(mounted);
    std::vector<fs::path> folders{root / fs::path(place).relative_path()};
    for (const fs::path& name : below.native().starts_with("..") ? fs::path() : below) {
      folders.push_back(folders.back() / name);
    }
    for (const fs::path& folder : folders) {
      if (const auto quota = quota_in(folder, is_v2);
          quota && (!tightest || quota->cpus < tightest->cpus)) {
        tightest = quota;
      }
    }
  }
  return tightest;
}

}  // namespace cuperturb
