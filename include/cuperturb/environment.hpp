// The environment variables that steer the injected libraries.
#pragma once

namespace cuperturb::environment {

/// The folder that traces are written to. It is created if need be.
inline constexpr const char* trace_dir = "CUPERTURB_TRACE_DIR";
inline constexpr const char* default_trace_dir = "cuperturb-trace";

/// What the recorder does: one of `mode`. The default is `mode::api`.
inline constexpr const char* recorder_mode = "CUPERTURB_RECORDER_MODE";

/// The libcupti to load when the program has not loaded one itself.
inline constexpr const char* cupti_path = "CUPERTURB_CUPTI_PATH";

/// Set to 1, the witness runs the canary. Each probe holds the program up.
inline constexpr const char* canary = "CUPERTURB_CANARY";

/// Set to 1 as well, the canary goes on probing to the end, for a profiler that starts late.
inline constexpr const char* canary_throughout = "CUPERTURB_CANARY_THROUGHOUT";

/// Set to 1 as well, it stays on duty to the end, and probes when a profiler opens its window.
inline constexpr const char* canary_at_windows = "CUPERTURB_CANARY_AT_WINDOWS";

/// The recorder's path. While the canary is on duty, the witness loads it into the running program
/// once format::attach_file_name has appeared in the folder of traces.
inline constexpr const char* late_recorder = "CUPERTURB_LATE_RECORDER";

/// Set to 1, the witness counts launches, so that cuperturb_await_launches() can wait for them.
inline constexpr const char* count_launches = "CUPERTURB_COUNT_LAUNCHES";

/// Set to 0, the witness leaves NVTX alone.
inline constexpr const char* watch_nvtx = "CUPERTURB_WATCH_NVTX";

namespace mode {
inline constexpr const char* kernels = "kernels";  ///< Concurrent kernels, copies, memsets, NVTX.
inline constexpr const char* api = "api";          ///< The same, with API calls and waits.
inline constexpr const char* graphs = "graphs";    ///< As `api`, but one record per graph launch.
inline constexpr const char* serial = "serial";    ///< As `kernels`, with the serializing kind.
inline constexpr const char* idle = "idle";        ///< Attached, recording nothing.
inline constexpr const char* legacy = "legacy";    ///< Simulates CUDA_PROFILE=1 in CUDA 2.1.
}  // namespace mode

}  // namespace cuperturb::environment
