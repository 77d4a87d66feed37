// A driver that has every watched function, and only remembers how it was last called.
#pragma once

#include <string_view>

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

struct Echo {
  std::string_view symbol;
  Arguments arguments{};
  /// The symbol that cuGetProcAddress returns, whatever it is asked. Requests for a version before
  /// `offered_since` get another function.
  std::string_view offered;
  int offered_since = 0;
};

Echo& echo();

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WATCH(symbol, ...) extern "C" Result symbol(CUPERTURB_DRIVER_PARAMETERS);
#include "injection/witness/entry_points.def"

/// What the name is bound to in the module that calls this.
[[gnu::visibility("hidden")]] inline DriverFunction bound_function(std::string_view name) {
  struct Binding {
    std::string_view name;
    DriverFunction function;
  };
  for (const Binding& binding : std::initializer_list<Binding>{
#define WATCH(symbol, ...) {#symbol, symbol},
#include "injection/witness/entry_points.def"
       }) {
    if (binding.name == name) {
      return binding.function;
    }
  }
  return nullptr;
}

}  // namespace cuperturb::witness
