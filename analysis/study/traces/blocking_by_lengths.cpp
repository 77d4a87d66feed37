#include "analysis/study/traces/blocking_by_lengths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/measure/outstanding_work.hpp"
#include "analysis/replay/causes.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

/// Says so if the launch lasts as long as its kernel and the copies just before it together.
std::string copies_waited_out(const LinkedTimeline& process, const HostCall& launch) {
  constexpr double tolerance = 0.1;
  std::uint64_t copies = 0;
  double copy_ns = 0;
  for (const HostCall* call = &launch; call != process.timeline.calls.data(); ++copies) {
    const Operations work = process.links.work_of(*--call);
    if (call->kind != CallKind::copy || is_wait(*call) || work.empty()) {
      break;
    }
    copy_ns += static_cast<double>(work.front()->duration());
  }
  const auto call_ns = static_cast<double>(launch.duration());
  const auto kernel_ns = static_cast<double>(process.links.work_of(launch).front()->duration());
  if (copy_ns <= tolerance * kernel_ns ||
      std::abs(call_ns - kernel_ns - copy_ns) > tolerance * copy_ns) {
    return "";
  }
  return fmt::format(
      " One also waits out the {} before it: it takes {}, against {} for its kernel and {} of "
      "copying.",
      copies == 1 ? "copy" : fmt::format("{} copies", copies), duration_text(call_ns),
      duration_text(kernel_ns), duration_text(copy_ns));
}

}  // namespace

Cause blocking_by_lengths(const Trace& trace, const LinkedTimeline& process, const Places& places) {
  const CauseRule& rule = cause_rule(CauseKind::launch_blocking);
  Cause cause{
      rule.kind,
      fmt::format("{} The cost is the time that they wait: no more could be won.", rule.summary),
      fmt::format("{} {}", rule.advice, settling_advice(trace.command(), trace.profiler())),
      {}};
  const HostCall* longest = nullptr;
  double in_calls = 0;
  for (const HostCall& call : process.timeline.calls) {
    in_calls += is_programs_own(call) ? static_cast<double>(call.duration()) : 0;
    const Operations work = process.links.work_of(call);
    if (call.kind == CallKind::kernel_launch && !work.empty()) {
      cause.cost_ns += static_cast<double>(std::min(call.duration(), work.front()->duration()));
      longest = longest == nullptr || call.duration() > longest->duration() ? &call : longest;
    }
  }
  cause.cost_share = cause.cost_ns / in_calls;
  if (longest != nullptr) {
    cause.place = places.of(*longest);
    cause.summary += copies_waited_out(process, *longest);
  }
  return cause;
}

}  // namespace cuperturb
