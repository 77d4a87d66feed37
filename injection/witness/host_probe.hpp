// Times a fixed piece of driver-free work now and then, on a thread that launches. Two runs of a
// program can be compared only as far as their hosts had the same speed.
#pragma once

#include <atomic>
#include <cstdint>

#include "cuperturb/trace_format.hpp"

namespace cuperturb::witness {

namespace host_probe_detail {
inline constinit std::atomic<std::uint64_t> next_due{0};
[[gnu::cold, gnu::noinline]] void probe(std::uint64_t now);
}  // namespace host_probe_detail

/// For each process image, after start_ticks().
void start_host_probe();

/// After one of the program's own calls has returned, at the tick `now`. Right after a launch the
/// GPU has work, so that is where a pause costs least.
inline void probe_host_if_due(format::CallKind kind, std::uint64_t now) {
  if ((kind == format::CallKind::kernel_launch || kind == format::CallKind::graph_launch) &&
      now >= host_probe_detail::next_due.load(std::memory_order_relaxed)) [[unlikely]] {
    host_probe_detail::probe(now);
  }
}

}  // namespace cuperturb::witness
