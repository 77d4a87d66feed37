// Finding and opening shared libraries.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct link_map;

namespace cuperturb::recorder {

/// A library that stays loaded for good: its threads and callbacks may outlive any owner.
class SharedLibrary {
 public:
  /// Throws with the loader's reason.
  static SharedLibrary load(const std::string& name);
  static std::optional<SharedLibrary> try_load(const std::string& name);
  static std::optional<SharedLibrary> already_loaded(const std::string& name);

  /// Null if the library has no such function.
  template <typename Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(address_of(name));
  }

  [[nodiscard]] const link_map& loader_entry() const;

  bool operator==(const SharedLibrary&) const = default;

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  static std::optional<SharedLibrary> open(const std::string& name, int flags);
  void* address_of(const char* name) const;

  void* handle_;
};

/// The paths of the loaded libraries, oldest first. With a stem, only those named `stem`.so..., or
/// `stem`-HASH.so... as in Python wheels.
std::vector<std::string> loaded_libraries(std::string_view stem = {});

/// The first of those.
std::optional<std::string> find_loaded_library(std::string_view stem);

/// The folders in which the loader looks for the main program's libraries, apart from its cache.
std::vector<std::string> library_search_path();

/// The recorder's own absolute path. The first call must come before the program can change
/// directory.
const std::string& recorder_path();

}  // namespace cuperturb::recorder
