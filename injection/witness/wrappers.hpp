#pragma once

#include "injection/witness/entry_table.hpp"

namespace cuperturb::witness {

/// A function that records its calls as `entry` and passes them on to `target`, for programs that
/// look the driver's functions up. It is `target` itself if that is ours already.
///
/// Each target has its own wrapper. With one for each entry, an interposer that the program finds
/// through us, and that finds the driver through us, would end up calling itself.
[[nodiscard]] void* wrapper_for(const Entry& entry, void* target);

using Watcher = Result (*)(const Entry&, DriverFunction target, const Arguments&,
                           const void* caller);

/// The same with `watcher` in the place of watch_call().
[[nodiscard]] void* wrapper_calling(Watcher watcher, const Entry& entry, void* target);

}  // namespace cuperturb::witness
