// Tells the registered DriverObserver what the driver double does.
#pragma once

#include <cuda.h>

#include <array>
#include <cstdint>
#include <type_traits>

#include "tests/doubles/driver_hooks.hpp"

namespace cuperturb::doubles {

/// Announces a call for as long as it lives. Every entry point begins with one.
class ObservedCall {
 public:
  template <typename... Arguments>
  explicit ObservedCall(const char* name, Arguments... arguments)
      : arguments_{widen(arguments)...}, call_{name, arguments_.data(), next_correlation()} {
    announce_entry();
  }
  ~ObservedCall();
  ObservedCall(const ObservedCall&) = delete;
  ObservedCall& operator=(const ObservedCall&) = delete;

  void announce(SimulatedOperation operation) const;

 private:
  static constexpr std::size_t max_arguments = 11;

  template <typename Argument>
  static void* widen(Argument argument) {
    if constexpr (std::is_pointer_v<Argument>) {
      return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(argument));
    } else {
      return reinterpret_cast<void*>(static_cast<std::uintptr_t>(argument));
    }
  }
  static std::uint32_t next_correlation();
  void announce_entry() const;

  std::array<void*, max_arguments> arguments_;
  SimulatedCall call_;
};

}  // namespace cuperturb::doubles
