// The little that the witness knows of the driver's binary interface.
//
// Every watched function takes at most 11 integers or pointers. On x86-64 and AArch64 each has a
// register or stack word of its own and the caller cleans up, so one signature forwards them all:
// the surplus words are whatever lay there, and the driver ignores them.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>

#if !defined(__x86_64__) && !defined(__aarch64__)
#error "The witness supports x86-64 and AArch64"
#endif

#define CUPERTURB_DRIVER_PARAMETERS \
  Word a0, Word a1, Word a2, Word a3, Word a4, Word a5, Word a6, Word a7, Word a8, Word a9, Word a10
#define CUPERTURB_DRIVER_ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10

namespace cuperturb::witness {

using Word = std::uint64_t;
using Arguments = std::array<Word, 11>;

/// CUresult
enum class Result : int { success = 0, not_found = 500, not_ready = 600 };

using DriverFunction = Result (*)(CUPERTURB_DRIVER_PARAMETERS);

inline Result invoke(DriverFunction function, const Arguments& arguments) {
  return std::apply(function, arguments);
}

template <typename Value>
Word to_word(Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

/// The upper half of a 32-bit argument's word is undefined.
constexpr Word low_half(Word word) {
  return static_cast<std::uint32_t>(word);
}

template <typename Value>
Value* pointer_in(Word word) {
  return reinterpret_cast<Value*>(word);
}

/// How CUlaunchConfig begins.
struct LaunchConfig {
  std::array<std::uint32_t, 3> grid;
  std::array<std::uint32_t, 3> block;
  std::uint32_t shared_bytes;
  Word stream;
};

/// How CUDA_LAUNCH_PARAMS begins.
struct DeviceLaunch {
  Word function;
  LaunchConfig config;
};

/// CUmemorytype
enum class MemoryType : std::uint32_t { host = 1, device = 2, array = 3, unified = 4 };

/// The source or the destination of a copy that a structure describes.
template <std::size_t Coordinates, std::size_t Pitches>
struct CopySide {
  std::array<Word, Coordinates> position;
  MemoryType type;
  Word host;
  Word device;
  Word array;
  std::array<Word, Pitches> layout;
};

/// CUDA_MEMCPY2D
struct Copy2d {
  std::array<CopySide<2, 1>, 2> sides;
  std::array<Word, 2> extent;
};

/// CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER
struct Copy3d {
  std::array<CopySide<4, 3>, 2> sides;
  std::array<Word, 3> extent;
};

/// CUDA_MEMCPY3D_BATCH_OP
struct BatchedCopy3d {
  std::array<Word, 10> source_and_destination;
  std::array<Word, 3> extent;
  Word options;
};

}  // namespace cuperturb::witness
