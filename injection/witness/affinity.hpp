// Records of which CPUs threads may run on, and of who changed that.
//
// A mask that is set by an inline system call, an unwatched process or a cgroup is not seen here.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string_view>

namespace cuperturb::witness {

/// Linux is built for at most 8192 CPUs.
inline constexpr std::size_t max_mask_bytes = 1024;

void find_next_affinity_functions();

/// For the calling thread. `creator` is zero for the main thread.
void record_thread_start(pid_t creator, std::string_view routine_module,
                         std::uint64_t routine_offset);

/// After a successful change. `target` is zero for the calling thread.
void record_affinity_change(pid_t target, std::string_view setter);

}  // namespace cuperturb::witness
