#include "analysis/study/traces/trace_causes.hpp"

#include <algorithm>
#include <cmath>

namespace cuperturb {
namespace {

/// Says so if the launch lasts as long as its kernel and the copies just before it together.
Message copies_waited_out(const Trace& trace, const HostCall& launch) {
  constexpr double tolerance = 0.1;
  std::uint64_t copies = 0;
  double copy_ns = 0;
  for (const HostCall* call = &launch; call != trace.host().calls.data(); ++copies) {
    const Operations work = trace.work_of(*--call);
    if (call->kind != CallKind::copy || is_wait(*call) || work.empty()) {
      break;
    }
    copy_ns += static_cast<double>(work.front()->duration());
  }
  const auto call_ns = static_cast<double>(launch.duration());
  const auto kernel_ns = static_cast<double>(trace.work_of(launch).front()->duration());
  if (copy_ns <= tolerance * kernel_ns ||
      std::abs(call_ns - kernel_ns - copy_ns) > tolerance * copy_ns) {
    return {};
  }
  return {copies == 1 ? Reason::waits_out_a_copy : Reason::waits_out_copies, copies, call_ns,
          kernel_ns, copy_ns};
}

}  // namespace

PricedCause blocking_by_lengths(const Trace& trace, const Places& places) {
  PricedCause cause{CauseKind::launch_blocking};
  const HostCall* longest = nullptr;
  double in_calls = 0;
  for (const HostCall& call : trace.host().calls) {
    in_calls += is_programs_own(call) ? static_cast<double>(call.duration()) : 0;
    const Operations work = trace.work_of(call);
    if (call.kind == CallKind::kernel_launch && !work.empty()) {
      cause.cost_ns += static_cast<double>(std::min(call.duration(), work.front()->duration()));
      longest = longest == nullptr || call.duration() > longest->duration() ? &call : longest;
    }
  }
  cause.cost_share = cause.cost_ns / in_calls;
  cause.place = longest != nullptr ? places.of(*longest) : Place{};
  cause.detail = {Reason::cost_is_waiting,
                  longest != nullptr ? copies_waited_out(trace, *longest) : Message{}};
  return cause;
}

}  // namespace cuperturb
