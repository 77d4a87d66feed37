// The witness's beginning and end in a process, and its new beginning in a forked child.
//
// A child of vfork or of a raw clone runs no fork handler, and has no trace until it executes a
// program.
#include "injection/witness/lifecycle.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>

#include "injection/common/host_state.hpp"
#include "injection/common/trace_writer.hpp"
#include "injection/witness/affinity.hpp"
#include "injection/witness/canary.hpp"
#include "injection/witness/child_exits.hpp"
#include "injection/witness/device_state.hpp"
#include "injection/witness/getenv.hpp"
#include "injection/witness/host_probe.hpp"
#include "injection/witness/kernel_names.hpp"
#include "injection/witness/late_recorder.hpp"
#include "injection/witness/launch_count.hpp"
#include "injection/witness/polling.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/syscall.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"
#include "injection/witness/watched_call.hpp"

namespace cuperturb::witness {
namespace {

constinit NextFunction<void (*)(int)> next_exit("_exit");
constinit bool is_forked_child = false;
constinit std::atomic<void (*)()> finish_recording = nullptr;

void begin_trace() {
  start_ticks();
  start_launch_count();
  start_host_probe();
  if (injection::open_trace(format::Source::witness, ticks)) {
    record_thread_start(0, {}, 0);
    start_canary();
    start_late_recorder(is_forked_child);
  }
}

void restart_in_child() {
  const injection::HostStateGuard guard;
  is_forked_child = true;
  forget_api_names();
  forget_kernel_names();
  forget_polls();
  forget_device_state();
  forget_tools();
  begin_trace();
}

[[gnu::constructor]] void on_load() {
  ensure_started();
}

[[gnu::destructor]] void on_unload() {
  // A child may have inherited the loader's lock from a thread that it does not have.
  if (!is_forked_child && injection::owns_trace()) {
    look_for_tools();
  }
  injection::close_trace();
}

/// May run in a signal handler or a vforked child; closing the trace is safe in both.
[[noreturn]] void exit_at_once(int status) {
  if (const auto finish = finish_recording.load()) {
    finish();
  }
  injection::note_exit_status(status);
  injection::close_trace();
  next_exit.get()(status);
  __builtin_unreachable();
}

}  // namespace

void lifecycle_detail::start() {
  if (started.exchange(true)) {
    return;
  }
  const injection::HostStateGuard guard;
  // These are called where looking them up would not be safe.
  next_exit.get();
  find_next_getenv();
  find_next_syscall();
  find_next_affinity_functions();
  find_next_wait_functions();

  begin_trace();
  pthread_atfork(nullptr, nullptr, restart_in_child);
  on_exit([](int status, void*) { injection::note_exit_status(status); }, nullptr);
  std::at_quick_exit(injection::close_trace);
}

}  // namespace cuperturb::witness

/// For the recorder, which is loaded too late to interpose anything.
extern "C" [[gnu::visibility("default")]] void cuperturb_at_sudden_exit(void (*finish)()) {
  cuperturb::witness::finish_recording = finish;
}

CUPERTURB_INTERPOSER void _exit(int status) {
  cuperturb::witness::exit_at_once(status);
}

CUPERTURB_INTERPOSER void _Exit(int status) noexcept {
  cuperturb::witness::exit_at_once(status);
}
