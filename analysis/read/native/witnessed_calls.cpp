#include "analysis/read/native/witnessed_calls.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/model/time_set.hpp"

namespace cuperturb {

void number_submits(std::vector<HostCall>& calls) {
  std::uint32_t submits = 0;
  for (HostCall& call : calls) {
    call.correlation = is_submit(call) ? ++submits : 0;
  }
}

std::vector<Window> pauses_for(const std::vector<CanaryProbe>& probes,
                               const std::vector<HostCall>& calls) {
  std::vector<Window> pauses;
  for (const CanaryProbe& probe : probes) {
    const auto inside =
        std::find_if(std::ranges::lower_bound(calls, probe.time, {}, &HostCall::begin), calls.end(),
                     [](const HostCall& call) { return call.has(format::call_by_tool); });
    if (inside == calls.end()) {
      continue;
    }
    Window pause{inside->begin, inside->end};
    const auto extend = [&](const HostCall& call) {
      if (call.thread == inside->thread && call.has(format::call_by_tool)) {
        pause = {std::min(pause.begin, call.begin), std::max(pause.end, call.end)};
      }
      return call.thread != inside->thread || call.has(format::call_by_tool);
    };
    std::ignore = std::all_of(inside, calls.end(), extend);
    std::ignore = std::all_of(std::reverse_iterator(inside), calls.rend(), extend);
    pauses.push_back(pause);
  }
  return TimeSet(std::move(pauses)).parts();
}

}  // namespace cuperturb
