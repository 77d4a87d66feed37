#include "injection/recorder/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <new>
#include <span>
#include <stdexcept>

namespace cuperturb::recorder {
namespace {

constexpr int private_binding = RTLD_LAZY | RTLD_LOCAL;

bool has_stem(std::string_view path, std::string_view stem) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  if (!name.starts_with(stem)) {
    return false;
  }
  name.remove_prefix(stem.size());
  return name.starts_with(".so") || name.starts_with('-');
}

std::string resolve_recorder_path() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&resolve_recorder_path), &library) == 0) {
    throw std::runtime_error("the recorder cannot find its own file");
  }
  std::array<char, PATH_MAX> resolved{};
  return realpath(library.dli_fname, resolved.data()) != nullptr ? resolved.data()
                                                                 : library.dli_fname;
}

}  // namespace

SharedLibrary SharedLibrary::load(const std::string& name) {
  void* const handle = dlopen(name.c_str(), private_binding);
  if (handle == nullptr) {
    const char* const reason = dlerror();
    throw std::runtime_error("cannot load " + (reason != nullptr ? reason : name));
  }
  return SharedLibrary(handle);
}

std::optional<SharedLibrary> SharedLibrary::try_load(const std::string& name) {
  return open(name, private_binding);
}

std::optional<SharedLibrary> SharedLibrary::already_loaded(const std::string& name) {
  return open(name, private_binding | RTLD_NOLOAD);
}

std::optional<SharedLibrary> SharedLibrary::open(const std::string& name, int flags) {
  if (void* const handle = dlopen(name.c_str(), flags)) {
    return SharedLibrary(handle);
  }
  dlerror();  // Or the program would take the error for its own.
  return std::nullopt;
}

void* SharedLibrary::address_of(const char* name) const {
  void* const address = dlsym(handle_, name);
  dlerror();
  return address;
}

const link_map& SharedLibrary::loader_entry() const {
  link_map* entry = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) != 0) {
    throw std::runtime_error("the loader does not know a library that it loaded");
  }
  return *entry;
}

std::vector<std::string> loaded_libraries(std::string_view stem) {
  struct Search {
    std::string_view stem;
    std::vector<std::string> found;
  } search{stem, {}};
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* data) noexcept {
    auto& [wanted, found] = *static_cast<Search*>(data);
    try {
      if (library->dlpi_name != nullptr &&
          (wanted.empty() || has_stem(library->dlpi_name, wanted))) {
        found.emplace_back(library->dlpi_name);
      }
      return 0;
    } catch (const std::bad_alloc&) {  // It must not pass through the loader, which holds a lock.
      return 1;
    }
  };
  if (dl_iterate_phdr(visit, &search) != 0) {
    throw std::bad_alloc();
  }
  return std::move(search.found);
}

std::optional<std::string> find_loaded_library(std::string_view stem) {
  const std::vector<std::string> found = loaded_libraries(stem);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<std::string> library_search_path() {
  void* const program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (program == nullptr || dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) {
    return {};
  }
  // The folders and their names follow the first element.
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  std::vector<std::string> folders;
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) == 0) {
    for (const Dl_serpath& folder : std::span(&room[0].dls_serpath[0], room[0].dls_cnt)) {
      folders.emplace_back(folder.dls_name);
    }
  }
  return folders;
}

const std::string& recorder_path() {
  // Never destroyed: it is needed after static destructors have run.
  static const auto* const path = new std::string(resolve_recorder_path());
  return *path;
}

}  // namespace cuperturb::recorder
