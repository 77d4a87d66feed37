#include "injection/recorder/cupti_search.hpp"

#include <cuda.h>
#include <glob.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "cuperturb/environment.hpp"
#include "injection/recorder/loader_tables.hpp"

namespace cuperturb::recorder {
namespace {

using Folders = std::vector<std::string>;
using Sonames = std::vector<std::string>;

constexpr int oldest_major = 12;
constexpr int built_major = CUDA_VERSION / 1000;

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

void add_once(Folders& folders, const std::string& folder) {
  if (!folder.empty() && std::find(folders.begin(), folders.end(), folder) == folders.end()) {
    folders.push_back(folder);
  }
}

/// Only `pattern` may hold wildcards.
void add_matches(Folders& folders, const std::string& parent, const char* pattern) {
  std::string escaped;
  for (const char letter : parent) {
    escaped += letter == '/' ? std::string{letter} : std::string{'\\', letter};
  }
  glob_t matches{};
  if (!parent.empty() && glob((escaped + pattern).c_str(), 0, nullptr, &matches) == 0) {
    std::for_each_n(matches.gl_pathv, matches.gl_pathc,
                    [&](const char* match) { add_once(folders, match); });
  }
  globfree(&matches);
}

/// Those that the process has loaded a library from come first.
Folders python_package_folders() {
  Folders folders;
  for (const std::string& library : loaded_libraries()) {
    // From a wheel, ours lie in an environment that need not be the program's.
    if (folder_of(library) == folder_of(recorder_path())) {
      continue;
    }
    for (const std::string_view name : {"/site-packages/", "/dist-packages/"}) {
      if (const std::size_t place = library.rfind(name); place != std::string::npos) {
        add_once(folders, library.substr(0, place + name.size() - 1));
      }
    }
  }
  // Of a virtual environment, whose interpreter is a link to the system's.
  const auto* const executed = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (executed != nullptr &&
      std::string_view(program_invocation_short_name).starts_with("python")) {
    for (const char* const path : {executed, static_cast<const char*>(program_invocation_name)}) {
      add_matches(folders, folder_of(path), "/../lib/python3*/site-packages");
    }
  }
  return folders;
}

Folders folders_of_program() {
  Folders folders;
  if (const auto runtime = find_loaded_library("libcudart")) {
    add_once(folders, folder_of(*runtime));
  }
  for (const std::string& packages : python_package_folders()) {
    add_once(folders, packages + "/nvidia/cuda_cupti/lib");  // Wheels for CUDA 12
    add_matches(folders, packages, "/nvidia/cu[0-9]*/lib");  // From CUDA 13 on
    add_once(folders, packages + "/torch/lib");
  }
  return folders;
}

Folders folders_of_machine() {
  Folders folders = library_search_path();
  add_once(folders, folder_of(recorder_path()));
  return folders;
}

std::string soname_of(int major) {
  return std::string(cupti_stem) + ".so." + std::to_string(major);
}

/// Nothing if the runtime is linked statically, renamed, or older than the sonames known here.
std::optional<int> runtime_major() {
  constexpr std::string_view prefix = "libcudart.so.";
  const std::string runtime = find_loaded_library("libcudart").value_or("");
  const std::size_t place = runtime.rfind(prefix);
  if (place == std::string::npos) {
    return std::nullopt;
  }
  const auto major = static_cast<int>(std::strtol(&runtime[place + prefix.size()], nullptr, 10));
  return major >= oldest_major ? std::optional(major) : std::nullopt;
}

Sonames sonames_by_preference() {
  Sonames sonames{soname_of(runtime_major().value_or(built_major))};
  for (int major = std::max(built_major, oldest_major + 1); major >= oldest_major; --major) {
    add_once(sonames, soname_of(major));
  }
  return sonames;
}

std::optional<SharedLibrary> load_first(const Sonames& sonames, const Folders& folders) {
  for (const std::string& soname : sonames) {
    for (const std::string& folder : folders) {
      const std::string path = std::string(folder).append("/").append(soname);
      if (auto library = SharedLibrary::try_load(path)) {
        return library;
      }
    }
  }
  return std::nullopt;
}

SharedLibrary load_unloaded_copy() {
  const char* const chosen = std::getenv(environment::cupti_path);
  if (chosen != nullptr && *chosen != '\0') {
    return SharedLibrary::load(chosen);
  }
  const Sonames sonames = sonames_by_preference();
  // A copy of another major version than the runtime's belongs to some other package.
  if (const auto shipped =
          load_first(runtime_major() ? Sonames{sonames.front()} : sonames, folders_of_program())) {
    return *shipped;
  }
  if (const auto installed = load_first(sonames, folders_of_machine())) {
    return *installed;
  }
  // Only the loader's cache is left. The loader remembers a name that it was asked for, so the
  // soname of this copy cannot be hidden.
  for (const std::string& soname : sonames) {
    if (const auto library = SharedLibrary::try_load(soname)) {
      return *library;
    }
  }
  throw std::runtime_error(sonames.front() + " is neither on the library path nor in " +
                           folder_of(recorder_path()) + "; set " + environment::cupti_path);
}

}  // namespace

SharedLibrary load_cupti() {
  if (const auto programs_own = find_loaded_library(cupti_stem)) {
    return SharedLibrary::load(*programs_own);
  }
  const SharedLibrary library = load_unloaded_copy();
  // A library that the program loads later may need another release with the same soname.
  hide_soname(library);
  return library;
}

}  // namespace cuperturb::recorder
