#include <map>
#include "analysis/model/thresholds.hpp"
#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<PricedCause> cost_of_slowest_call(const GpuUse& use) {
  struct Calls {
    TimeSet time;
    const HostCall* longest = nullptr;
    std::size_t count = 0;
  };
  std::map<NameId, Calls> by_name;
  for (const HostCall& call : use.trace.host().calls) {
    if (is_submit(call) || is_wait(call) || !is_programs_own(call) ||
        call.kind == CallKind::profiler_start || call.kind == CallKind::profiler_stop ||
        use.span.shared_with({call.begin, call.end}) == 0) {
      continue;
    }
    Calls& calls = by_name[call.api];
    calls.time.add({std::max(call.begin, use.span.begin), std::min(call.end, use.span.end)});
    ++calls.count;
    if (calls.longest == nullptr || call.duration() > calls.longest->duration()) {
      calls.longest = &call;
    }
  }
  std::optional<PricedCause> slowest;
  for (const auto& [name, calls] : by_name) {
    double idle = 0;
    for (const Window part : calls.time.parts()) {
      idle += static_cast<double>(std::max<Nanoseconds>(
          0, part.length() - use.busy.within(part) - use.trace.tracers_time().within(part)));
    }
    if (!slowest || idle > slowest->cost_ns) {
      slowest = {.place = use.places.of(*calls.longest),
                 .cost_ns = idle,
                 .detail = {Reason::idles_in_call, use.trace.host().names[name], calls.count}};
    }
  }
  return slowest;
}

}  // namespace

constexpr CauseRule slow_call_rule{
    CauseKind::slow_call,
    nullptr,
    {"The GPU idles while the host is in a call that submits no work.",
     "Move the call out of the loop. Keep memory for reuse, or take it from a pool with "
     "cudaMallocAsync."},
    cost_of_slowest_call};

}  // namespace cuperturb
