// The little that the witness knows of NVTX's interface for tools (nvtxDetail/nvtxTypes.h).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness::nvtx {

/// Every callback that the witness watches takes at most two integers or pointers and returns at
/// most one, so one signature forwards them all, as it does the driver's functions.
using Callback = Word (*)(Word, Word);

/// NvtxCallbackModule: a group of callbacks.
enum class Group : int { core = 1, domains = 5, last = 6 };

/// NvtxExportTableCallbacks
struct CallbackTables {
  std::size_t struct_bytes;
  int (*get_slots)(Group group, Callback*** slots, unsigned* count);
};

inline constexpr std::uint32_t callback_tables_id = 1;

using ExportTableGetter = const void* (*)(std::uint32_t id);
using Initializer = int (*)(ExportTableGetter);

/// NVTX_NO_PUSH_POP_TRACKING
inline constexpr auto depth_not_tracked = static_cast<Word>(-2);

/// nvtxMessageType_t, and what else an argument that names something can be.
enum class Text : std::int32_t { none = 0, narrow = 1, wide = 2, registered = 3, attributes = -1 };

/// nvtxEventAttributes_t
struct EventAttributes {
  std::uint16_t version;
  std::uint16_t bytes;
  std::array<std::uint32_t, 7> category_color_and_payload;
  Text message_type;
  Word message;
};

}  // namespace cuperturb::witness::nvtx
