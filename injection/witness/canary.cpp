#include "injection/witness/canary.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "cuperturb/environment.hpp"
#include "injection/common/host_state.hpp"
#include "injection/common/trace_writer.hpp"
#include "injection/witness/canary_probe.hpp"
#include "injection/witness/capture.hpp"
#include "injection/witness/gate.hpp"
#include "injection/witness/pending_work.hpp"

namespace cuperturb::witness {
namespace {

using format::CallKind;

constexpr unsigned early_probes = 6;
constexpr std::uint64_t between_late_probes_ns = 100'000'000;

/// Only the first window with work in it is judged.
constexpr unsigned probed_windows = 3;

/// Asking the driver before every submit would slow the window down, so only its first one asks.
enum class WindowProbe { just_opened, awaits_a_wait, not_due };

struct CanaryState {
  bool probes_throughout = false;
  bool probes_at_windows = false;
  std::atomic<unsigned> windows{0};
  std::atomic<WindowProbe> window{WindowProbe::not_due};
  std::atomic<unsigned> probes_made{0};
  std::atomic<std::uint64_t> late_probe_due_ns{0};

  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;  ///< Guards the rest.
  PendingWork pending;
  bool submitted_since_wait = false;
  std::uint64_t waits = 0;
  std::uint64_t wait_of_next_probe = 1;
};

constinit CanaryState canary;

bool is_submission(const format::CallRecord& call) {
  return call.call == CallKind::kernel_launch || call.call == CallKind::graph_launch ||
         call.call == CallKind::copy || call.call == CallKind::memset ||
         call.call == CallKind::host_function;
}

bool is_wait(const format::CallRecord& call) {
  return call.call == CallKind::context_wait || call.call == CallKind::stream_wait ||
         call.call == CallKind::event_wait;
}

bool waits_for_work(const format::CallRecord& call) {
  const bool is_synchronous_copy =
      call.call == CallKind::copy && (call.flags & format::call_synchronous) != 0;
  return is_synchronous_copy || (is_wait(call) && (call.flags & format::call_query) == 0);
}

template <typename Action>
void with_canary_lock(Action action) {
  pthread_mutex_lock(&canary.mutex);
  action();
  pthread_mutex_unlock(&canary.mutex);
}

bool is_set(const char* variable) {
  const char* const setting = std::getenv(variable);
  return setting != nullptr && std::string_view(setting) == "1";
}

/// Under the lock.
bool is_probe_due() {
  return canary.window != WindowProbe::not_due ||
         (canary.probes_made < early_probes && canary.waits >= canary.wait_of_next_probe) ||
         (canary.probes_throughout && canary.waits != 0 &&
          injection::monotonic_ns() >= canary.late_probe_due_ns);
}

/// Under the lock. If it says yes, the gate is closed and the caller must probe.
bool claim_due_probe() {
  if (!is_probe_due() || !program_gate.try_close()) {
    return false;
  }
  if (is_any_capture_open() || !canary.pending.has_all_ended()) {
    program_gate.open();
    return false;
  }
  canary.wait_of_next_probe = 2 * canary.waits;
  canary.window = WindowProbe::not_due;
  return true;
}

void run_claimed_probe() {
  for (format::CanaryRecord record : probe_concurrency()) {
    if (program_gate.was_breached() && record.outcome == format::CanaryOutcome::serialized) {
      record.outcome = format::CanaryOutcome::error;
    }
    injection::append(record);
  }
  canary.late_probe_due_ns = injection::monotonic_ns() + between_late_probes_ns;
  canary_detail::is_enabled =
      ++canary.probes_made < early_probes || canary.probes_throughout || canary.probes_at_windows;
  program_gate.open();
}

/// Opening takes a profiler so long that the GPU is idle, and a probe then costs no step.
void probe_before_first_submit() {
  bool probes = false;
  with_canary_lock([&] {
    WindowProbe expected = WindowProbe::just_opened;
    probes = canary.window.compare_exchange_strong(expected, WindowProbe::awaits_a_wait) &&
             claim_due_probe();
  });
  if (probes) {
    run_claimed_probe();
  }
}

}  // namespace

void start_canary() {
  if (is_set(environment::canary)) {
    std::construct_at(&canary);
    std::construct_at(&program_gate);
    canary.probes_at_windows = is_set(environment::canary_at_windows);
    canary.probes_throughout = is_set(environment::canary_throughout);
    canary_detail::is_enabled = true;
  }
}

void note_profilers_window(bool is_open) {
  const bool probes = is_open && (canary.probes_at_windows || canary.probes_throughout) &&
                      ++canary.windows <= probed_windows;
  canary.window = probes ? WindowProbe::just_opened : WindowProbe::not_due;
}

void canary_before_call(const format::CallRecord& call, Effect effect) {
  const injection::HostStateGuard guard;
  if (canary.window == WindowProbe::just_opened && is_submission(call)) {
    probe_before_first_submit();
  }
  if (!is_wait(call)) {
    program_gate.enter();
  }
  if (effect == Effect::destroys_stream) {
    with_canary_lock([&] { canary.pending.stream_goes(call.stream); });
  } else if (effect == Effect::ends_context) {
    with_canary_lock([] { canary.pending.context_goes(); });
  }
}

void canary_after_call(const format::CallRecord& call) {
  const injection::HostStateGuard guard;
  const bool took_effect = (call.flags & (format::call_failed | format::call_captured)) == 0;
  if (took_effect && is_submission(call)) {
    with_canary_lock([&] {
      canary.pending.add(call);
      canary.submitted_since_wait = true;
    });
  }
  if (call.call == CallKind::profiler_start || call.call == CallKind::profiler_stop) {
    note_profilers_window(call.call == CallKind::profiler_start);
  }
  if (!is_wait(call)) {
    program_gate.leave();
  }
  bool probes = false;
  if (took_effect && waits_for_work(call)) {
    with_canary_lock([&] {
      canary.pending.waited(call);
      canary.waits += std::exchange(canary.submitted_since_wait, false) ? 1 : 0;
      probes = claim_due_probe();
    });
  }
  if (probes) {
    run_claimed_probe();
  }
}

}  // namespace cuperturb::witness
