// The submits of two runs, in terms that both of their instruments can tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/model/trace.hpp"

namespace cuperturb {

struct Listed {
  const HostCall* call = nullptr;
  std::uint64_t work = 0;  ///< A hash of the kernel and its shape, or of the transfer.
  std::size_t stream = 0;  ///< Numbered in the order of first use.
  bool follows_wait = false;
};
using Listing = std::vector<Listed>;

/// The profile's and the witness's, without the canary's.
std::pair<Listing, Listing> list_submits(const Trace& profile, const Timeline& plain);

/// Whether the call is the program's, and holds its thread until some work has ended.
inline bool is_blocking_wait(const HostCall& call) {
  return is_wait(call) && !is_submit(call) && is_programs_own(call) && call.returned &&
         !call.has(format::call_query);
}

}  // namespace cuperturb
