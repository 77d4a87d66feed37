#pragma once

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace cuperturb {

/// An NVIDIA library that may not be installed. It is never unloaded: these start threads.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  [[nodiscard]] bool loaded() const { return handle_ != nullptr; }

  /// Of one that is loaded, with links resolved.
  [[nodiscard]] std::filesystem::path file() const {
    const link_map* map = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    return std::filesystem::weakly_canonical(map->l_name);
  }

  /// Calls a function that returns a status code, zero for success; -1 if there is no such
  /// function. The arguments must have exactly the types that it declares.
  template <typename... Parameters>
  int call(const char* function, Parameters... arguments) const {
    void* const address = loaded() ? dlsym(handle_, function) : nullptr;
    return address == nullptr ? -1
                              : reinterpret_cast<int (*)(Parameters...)>(address)(arguments...);
  }

 private:
  void* handle_;
};

}  // namespace cuperturb
