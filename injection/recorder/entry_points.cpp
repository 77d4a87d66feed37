// The ways into the recorder. It sleeps until the driver or NVTX calls it, so a process that uses
// neither leaves no trace.
//
// With CUDA_INJECTION64_PATH alone it loads when CUDA starts, and so misses the NVTX calls of a
// module that made one earlier. A child that is forked after it has started is not recorded until
// it calls exec.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>

#include <dlfcn.h>
#include "injection/recorder/failure.hpp"
#include "injection/recorder/injection_variables.hpp"
#include "injection/recorder/recording.hpp"
#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {
namespace {

enum class Caller { driver, nvtx };

std::atomic<pid_t> traced_process = 0;        ///< Differs from getpid() in a forked child.
std::atomic<Recording*> recording = nullptr;  ///< Null unless it started in traced_process.
std::atomic<bool> cupti_was_started = false;  ///< Here, or before a fork.
std::atomic<bool> trace_finished = false;

template <bool (Recording::*Finish)()>
void finish_trace() noexcept {
  if (traced_process != getpid() || trace_finished.exchange(true)) {
    return;
  }
  shielded([] {
    Recording* const started = recording;
    if (started == nullptr || (started->*Finish)()) {
      injection::close_trace();
    }
  });
}

void start_recording(Caller caller) {
  if (cupti_was_started) {
    throw std::runtime_error("CUPTI cannot record in a fork of a process that had started it");
  }
  if (caller == Caller::nvtx) {
    if (const auto reason = other_injected_tool()) {
      throw OtherToolPresent(*reason);
    }
  }
  recording = &Recording::start();
  cupti_was_started = true;
}

/// Starts to record, once in a process. Null if that failed.
Recording* attach(Caller caller) {
  // Recursive and timed, because CUPTI may initialize the driver, which calls the recorder from
  // this thread or from one that holds a lock CUPTI needs.
  static auto* const mutex = new std::recursive_timed_mutex;
  const std::unique_lock lock(*mutex, std::chrono::system_clock::now() + std::chrono::seconds(5));
  if (!lock || traced_process.exchange(getpid()) == getpid()) {
    return recording;
  }
  recording = nullptr;
  trace_finished = false;
  try {
    start_recording(caller);
  } catch (...) {
    injection::open_trace(format::Source::recorder,
                          injection::monotonic_ns);  // To hold the reason.
    throw;
  }
  return recording;
}

/// Handlers run last in, first out. Registering at every entry puts the last flush ahead of the
/// shutdown of whichever of the driver and CUPTI started last.
void finish_trace_at_exit() noexcept {
  std::atexit(finish_trace<&Recording::finish>);
  // Python's workers end with _exit, which only the witness can see.
  if (void* const witness = dlsym(RTLD_DEFAULT, "cuperturb_at_sudden_exit")) {
    reinterpret_cast<void (*)(void (*)())>(witness)(
        finish_trace<&Recording::flush_for_the_last_time>);
  }
  dlerror();
}

[[gnu::constructor]] void on_load() noexcept {
  shielded(claim_injection_variables);
}

/// A preloaded recorder is never called if the driver loads another tool instead.
[[gnu::destructor]] void on_unload() noexcept {
  if (traced_process != 0) {
    return;
  }
  shielded([] {
    const auto reason = find_loaded_library("libcuda") ? other_injected_tool() : std::nullopt;
    if (reason && injection::open_trace(format::Source::recorder, injection::monotonic_ns)) {
      injection::append_notice(format::NoticeCode::stood_aside, *reason);
      injection::close_trace();
    }
  });
}

}  // namespace

/// Called by the driver inside the first cuInit. What it makes of a failure is undocumented.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() noexcept {
  shielded([] {
    if (Recording* const started = attach(Caller::driver)) {
      started->driver_arrived();
    }
  });
  finish_trace_at_exit();
  return 1;
}

/// Called by each module that embeds NVTX, at its first NVTX call. Zero turns NVTX off there.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(
    NvtxExportTableGetter get_export_table) noexcept {
  bool connected = false;
  shielded([&] {
    Recording* const started = attach(Caller::nvtx);
    connected = started != nullptr && started->connect_nvtx(get_export_table);
  });
  finish_trace_at_exit();
  return connected ? 1 : 0;
}

}  // namespace cuperturb::recorder
