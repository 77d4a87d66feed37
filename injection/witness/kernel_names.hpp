// Gives the function handles in launch records their mangled names.
//
// Most names pass by as the program looks its kernels up. The driver is asked only for the rest,
// since a profiler sees such calls, and may report one that fails.
#pragma once

#include <atomic>

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

namespace kernel_names_detail {

/// The named handles are a cache: one that is pushed out or lost in a race is only named again.
inline constexpr unsigned bucket_bits = 11;
using Bucket = std::array<std::atomic<Word>, 8>;
alignas(sizeof(Bucket)) inline constinit std::array<Bucket, 1U << bucket_bits> named_handles{};

/// Set in a stored handle (an aligned address) whose name came from asking the driver.
inline constexpr Word asked_bit = 1;

inline Bucket& bucket_of(Word handle) {
  constexpr Word golden_ratio = 0x9E3779B97F4A7C15;
  return named_handles[(handle * golden_ratio) >> (64 - bucket_bits)];
}

inline std::atomic<Word>* find_slot(Bucket& bucket, Word handle) {
  for (std::atomic<Word>& slot : bucket) {
    if ((slot.load(std::memory_order_relaxed) | asked_bit) == (handle | asked_bit)) {
      return &slot;
    }
  }
  return nullptr;
}

}  // namespace kernel_names_detail

[[nodiscard]] inline bool is_kernel_named(Word handle) {
  return kernel_names_detail::find_slot(kernel_names_detail::bucket_of(handle), handle) != nullptr;
}

/// The program has looked `handle` up under this name.
void name_kernel(Word handle, const char* name);

/// Before a launch.
void ensure_kernel_named(Word handle);

/// The driver has just given this handle out, perhaps not for the first time.
void note_derived_kernel(Word handle);

/// After an unload: handles whose origin we did not see may come back as other kernels.
void forget_asked_kernel_names();

void forget_kernel_names();

}  // namespace cuperturb::witness
