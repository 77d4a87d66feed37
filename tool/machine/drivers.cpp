#include "tool/machine/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "cuperturb/error.hpp"
#include "tool/machine/driver_probe.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

constexpr const char* jit_library_name = "libnvidia-ptxjitcompiler.so.1";
// NVIDIA's packages, conda-forge's, and NVIDIA's containers.
constexpr std::array usual_subfolders{"compat", "cuda-compat", "compat/lib.real"};

// CUresult, from cuda.h.
constexpr int stub_library = 34;
constexpr int system_driver_mismatch = 803;
constexpr int compat_not_supported_on_device = 804;

bool holds(const fs::path& folder, const char* library) {
  std::error_code error;
  return fs::is_regular_file(folder / library, error);
}

std::string why_no_driver(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(folder, error)) {
    return fs::exists(folder, error) ? "it is a file; name the folder that holds the driver"
                                     : "there is no such folder";
  }
  const std::string lack = fmt::format("it holds no {}", driver_library_name);
  for (const char* name : usual_subfolders) {
    if (holds(folder / name, driver_library_name)) {
      return fmt::format("{}, but {} does", lack, (folder / name).string());
    }
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (const std::string name = entry.path().filename(); !version_of_driver(name).empty()) {
      return fmt::format("{}; make that a link to {}", lack, name);
    }
  }
  return fmt::format("{}. {}", lack, how_to_get_a_driver);
}

std::string why_it_cannot_run(const DriverProbe& probe, const DriverProbe& installed) {
  switch (probe.init_status) {
    case stub_library:
      return "it is the toolkit's stub for linking, and no driver (CUDA error 34)";
    case system_driver_mismatch:
      return fmt::format(
          "the kernel driver does not support it (CUDA error 803). It must be newer than the "
          "installed {}, and list that branch as compatible",
          fs::path(installed.library).filename().string());
    case compat_not_supported_on_device:
      return "a visible GPU does not support forward-compatible drivers (CUDA error 804). Only "
             "data-centre GPUs and some professional ones do";
    default:
      return probe.problem;
  }
}

Driver examine_driver(const std::string& given, const DriverProbe& installed) {
  const auto refusal = [&given](const std::string& reason) {
    return InputError(fmt::format("cannot try the driver in '{}': {}", given, reason));
  };
  if (given.empty() || !holds(given, driver_library_name)) {
    throw refusal(why_no_driver(given));
  }
  const fs::path folder = (fs::absolute(given) / "").lexically_normal().parent_path();
  if (folder.native().find_first_of(":;$") != std::string::npos) {
    throw refusal("LD_LIBRARY_PATH cannot hold a path with ':', ';' or '$'");
  }
  const fs::path library = fs::canonical(folder / driver_library_name);
  const DriverProbe probe = probe_driver(folder / driver_library_name);
  if (!probe.problem.empty()) {
    throw refusal(why_it_cannot_run(probe, installed));
  }
  const std::string version = version_of_driver(library.filename());
  // It would load the installed driver's, and crash at the first PTX, such as the canary's.
  if (!version.empty() && library.filename() != fs::path(installed.library).filename() &&
      !holds(folder, jit_library_name)) {
    throw refusal(
        fmt::format("it lacks {}, the JIT compiler that comes with it", jit_library_name));
  }
  if (!installed.problem.empty()) {
    throw refusal("there is none to compare it with, since " + installed.problem);
  }
  return {version, folder, library};
}

/// By version alone where that tells a driver from the others.
void name_drivers(std::vector<Driver>& drivers, const std::string& installed_version) {
  std::multiset<std::string> versions{installed_version};
  for (const Driver& driver : drivers) {
    versions.insert(driver.name);
  }
  std::multiset<std::string> names{installed_driver_name};
  for (Driver& driver : drivers) {
    const std::string folder = fs::path(driver.folder).filename();
    if (driver.name.empty() || versions.count(driver.name) > 1) {
      driver.name = driver.name.empty() ? folder : fmt::format("{} in {}", driver.name, folder);
    }
    if (const std::size_t uses = names.count(*names.insert(driver.name)); uses > 1) {
      driver.name += fmt::format(" ({})", uses);
    }
  }
}

}  // namespace

std::vector<Driver> examine_drivers(const std::vector<std::string>& folders) {
  if (folders.empty()) {
    return {};
  }
  const DriverProbe installed = probe_driver();
  std::vector<Driver> drivers;
  for (const std::string& folder : folders) {
    Driver driver = examine_driver(folder, installed);
    if (std::ranges::count(drivers, driver.folder, &Driver::folder) > 0) {
      throw InputError(fmt::format("the driver in '{}' is given twice", folder));
    }
    drivers.push_back(std::move(driver));
  }
  name_drivers(drivers, version_of_driver(fs::path(installed.library).filename()));
  return drivers;
}

std::vector<fs::path> compatibility_folders() {
  std::vector<fs::path> prefixes;
  for (const char* variable : {"CUDA_HOME", "CONDA_PREFIX"}) {
    if (const char* const prefix = std::getenv(variable)) {
      prefixes.emplace_back(prefix);
    }
  }
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/usr/local", error)) {
    if (entry.path().filename().native().starts_with("cuda")) {
      prefixes.push_back(entry.path());
    }
  }
  std::set<fs::path> folders;
  for (const fs::path& prefix : prefixes) {
    for (const char* name : usual_subfolders) {
      if (holds(prefix / name, driver_library_name)) {
        folders.insert(fs::canonical(prefix / name));
      }
    }
  }
  return {folders.begin(), folders.end()};
}

}  // namespace cuperturb
