#include "injection/witness/canary.hpp"

#include <pthread.h>
#include <unistd.h>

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
#include "injection/witness/pending_work.hpp"

namespace cuperturb::witness {
namespace {

using format::CallKind;

constexpr unsigned early_probes = 6;
constexpr std::uint64_t between_late_probes_ns = 100'000'000;
/// A held thread may own a lock that the probe needs, such as the loader's.
constexpr std::uint64_t longest_hold_ns = 5'000'000'000;

/// Keeps the program's calls and a probe apart. Each side announces itself before it looks for
/// the other, so at least one of them sees the other.
class Gate {
 public:
  void enter() {
    constexpr useconds_t pause_us = 200;
    const std::uint64_t give_up_ns = injection::monotonic_ns() + longest_hold_ns;
    ++inside_;
    while (closed_ && !breached_) {
      usleep(pause_us);
      if (injection::monotonic_ns() > give_up_ns) {
        breached_ = true;
      }
    }
  }
  void leave() { --inside_; }

  bool try_close() {
    if (closed_.exchange(true)) {
      return false;
    }
    breached_ = false;
    const bool is_empty = inside_ == 0;
    closed_ = is_empty;
    return is_empty;
  }
  void open() { closed_ = false; }
  [[nodiscard]] bool was_breached() const { return breached_; }

 private:
  std::atomic<int> inside_{0};
  std::atomic<bool> closed_{false};
  std::atomic<bool> breached_{false};
};

struct CanaryState {
  Gate gate;
  bool probes_throughout = false;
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
  return (canary.probes_made < early_probes && canary.waits >= canary.wait_of_next_probe) ||
         (canary.probes_throughout && canary.waits != 0 &&
          injection::monotonic_ns() >= canary.late_probe_due_ns);
}

/// Under the lock. If it says yes, the gate is closed and the caller must probe.
bool claim_due_probe() {
  if (!is_probe_due() || !canary.gate.try_close()) {
    return false;
  }
  if (is_any_capture_open() || !canary.pending.has_all_ended()) {
    canary.gate.open();
    return false;
  }
  canary.wait_of_next_probe = 2 * canary.waits;
  return true;
}

void run_claimed_probe() {
  for (format::CanaryRecord record : probe_concurrency()) {
    if (canary.gate.was_breached() && record.outcome == format::CanaryOutcome::serialized) {
      record.outcome = format::CanaryOutcome::error;
    }
    injection::append(record);
  }
  canary.late_probe_due_ns = injection::monotonic_ns() + between_late_probes_ns;
  canary_detail::is_enabled = ++canary.probes_made < early_probes || canary.probes_throughout;
  canary.gate.open();
}

}  // namespace

void start_canary() {
  if (is_set(environment::canary)) {
    std::construct_at(&canary);
    canary.probes_throughout = is_set(environment::canary_throughout);
    canary_detail::is_enabled = true;
  }
}

void canary_before_call(const format::CallRecord& call, Effect effect) {
  const injection::HostStateGuard guard;
  if (!is_wait(call)) {
    canary.gate.enter();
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
  if (call.call == CallKind::profiler_start) {
    canary.late_probe_due_ns = 0;
  }
  if (!is_wait(call)) {
    canary.gate.leave();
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
