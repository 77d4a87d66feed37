// Lets a thread of the program sleep until the program has launched a given amount of work.
#pragma once

#include "cuperturb/trace_format.hpp"

namespace cuperturb::witness {

namespace launch_count_detail {
inline constinit bool is_enabled = false;
[[gnu::noinline]] void count_if_launch(const format::CallRecord& call);
}  // namespace launch_count_detail

/// Counts from zero, if the environment asks for that.
void start_launch_count();

/// `call` has returned.
inline void count_launch(const format::CallRecord& call) {
  if (launch_count_detail::is_enabled) [[unlikely]] {
    launch_count_detail::count_if_launch(call);
  }
}

}  // namespace cuperturb::witness
