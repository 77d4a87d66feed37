// The NVTX calls that the witness records on their way to a tool.
//
// NVTX's extensions, such as structured payloads, reach the tool unrecorded. Without a tool, all
// domains share one stack of ranges on each thread. In a forked child, a range that is named by a
// string of the parent's has no name.
#pragma once

#include <span>

#include "injection/witness/nvtx_abi.hpp"

namespace cuperturb::witness::nvtx {

struct WatchedCallback {
  Group group;
  unsigned id;
  /// Gives a function that records the call and passes it on to `target`.
  Callback (*around)(Callback target);
  /// Answers as NVTX does when its tool has left this callback out.
  Callback when_left_out;
  /// The same, but makes up the ids and string handles that later calls refer to. A tool must
  /// never be shown those.
  Callback without_tool;
};

[[nodiscard]] std::span<const WatchedCallback> watched_callbacks();

}  // namespace cuperturb::witness::nvtx
