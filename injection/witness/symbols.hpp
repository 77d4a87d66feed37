// Finding the functions that the witness stands in front of.
#pragma once

#include <atomic>

#include "injection/witness/entry_table.hpp"

/// Marks a function that the witness defines in another library's stead.
#define CUPERTURB_INTERPOSER extern "C" __attribute__((visibility("default")))

namespace cuperturb::witness {

using Dlsym = void* (*)(void* handle, const char* name);

/// libc's own dlsym.
[[nodiscard]] Dlsym libc_dlsym();

/// The dlsym that the program would call without us: libc's, or another interposer's.
[[nodiscard]] Dlsym next_dlsym();

/// The definition that ours hides. Leaves no dlerror behind.
[[nodiscard]] void* next_symbol(const char* name);

/// The loaded driver's own definition, or null. Never loads the driver.
[[nodiscard]] void* driver_symbol(const char* name);

namespace symbols_detail {
inline constinit std::array<std::atomic<DriverFunction>, entry_count> linked_functions{};
[[gnu::cold, gnu::noinline]] DriverFunction find_linked_function(const Entry& entry);
}  // namespace symbols_detail

/// What a program that is linked to the driver would call without us, or null.
[[nodiscard]] inline DriverFunction linked_function(const Entry& entry) {
  const DriverFunction known =
      symbols_detail::linked_functions[entry.index].load(std::memory_order_relaxed);
  return known != nullptr ? known : symbols_detail::find_linked_function(entry);
}

/// A symbol that is looked up until it has been found once.
template <typename Function, void* (*Find)(const char*)>
class LazySymbol {
 public:
  explicit constexpr LazySymbol(const char* name) : name_(name) {}

  [[nodiscard]] const char* name() const { return name_; }

  Function get() {
    Function function = function_.load(std::memory_order_relaxed);
    if (function == nullptr) {
      function = reinterpret_cast<Function>(Find(name_));
      function_.store(function, std::memory_order_relaxed);
    }
    return function;
  }

 private:
  const char* name_;
  std::atomic<Function> function_{nullptr};
};

template <typename Function>
using NextFunction = LazySymbol<Function, next_symbol>;

/// A driver function that the witness calls for its own ends, unrecorded.
class DriverCall : public LazySymbol<DriverFunction, driver_symbol> {
 public:
  using LazySymbol::LazySymbol;

  template <typename... Values>
  Result operator()(Values... values) {
    const DriverFunction function = get();
    return function == nullptr ? Result::not_found : invoke(function, {to_word(values)...});
  }
};

}  // namespace cuperturb::witness
