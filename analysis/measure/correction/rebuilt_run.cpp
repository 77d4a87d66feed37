#include "analysis/measure/correction/rebuilt_run.hpp"

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/replay/causes.hpp"
#include "analysis/replay/untraced_times.hpp"

namespace cuperturb {
namespace {

Timeline retimed_calls(Timeline host, const RebuiltTimeline& rebuilt) {
  const TimeSet pauses(std::exchange(host.canary_pauses, {}));
  std::erase_if(host.calls, [&pauses](const HostCall& call) {
    return !is_programs_own(call) && pauses.within({call.begin, call.begin + 1}) > 0;
  });
  const auto move_each = [&rebuilt](auto& spans) {
    for (auto& span : spans) {
      span.begin = rebuilt.time_of(span.begin);
      span.end = rebuilt.time_of(span.end);
    }
  };
  move_each(host.calls);
  move_each(host.ranges);
  for (HostProbe& probe : host.host_probes) {
    probe.time = rebuilt.time_of(probe.time);
  }
  return host;
}

}  // namespace

RebuiltRun::RebuiltRun(const Trace& profile, const Timeline& plain, const Twins& twins,
                       const Correction& correction, Nanoseconds measured_from)
    : host_(retimed_calls(plain, correction.rebuilt)) {
  const Timeline& source = *profile.gpu();
  const RebuiltTimeline& rebuilt = correction.rebuilt;
  gpu_.can_tell = source.can_tell;
  gpu_.names = source.names;
  gpu_.devices = source.devices;
  gpu_.stream_kinds = source.stream_kinds;
  for (const Twin& twin : twins.submits) {
    const Operations work = profile.work_of(*twin.profiled);
    const std::vector<Window> within = untraced_times(work, source);
    for (std::size_t index = 0; index < work.size(); ++index) {
      Operation& moved = gpu_.operations.emplace_back(*work[index]);
      moved.start = rebuilt.starts[twin.plain - plain.calls.data()] + within[index].begin;
      moved.end = moved.start + within[index].length();
      moved.correlation = twin.plain->correlation;
    }
  }
  std::ranges::stable_sort(gpu_.operations, {}, &Operation::start);

  const Twin& anchor = twins.submits.front();
  const Nanoseconds offset = anchor.profiled->begin - rebuilt.time_of(anchor.plain->begin);
  const auto moved = [&](const NamedSpan& span) {
    const Window time = correction.clock.on_host({span.begin, span.end});
    return NamedSpan{time.begin - offset, time.end - offset, span.thread, span.name};
  };
  // Loading happens without a profiler too, and the profile's records of it are the only proof.
  for (const NamedSpan& span : source.overheads) {
    if (is_loading(span, source.names)) {
      gpu_.overheads.push_back(moved(span));
    }
  }
  // In the oldest results only the recorder has the ranges.
  if (profile.is_witnessed() && plain.ranges.empty()) {
    gpu_.ranges = transformed(source.ranges, moved);
  }

  const auto [first, last] = std::ranges::minmax(twins.submits, {}, &Twin::plain);
  const HostCall* const past = plain.calls.data() + plain.calls.size();
  const HostCall* const next = std::find_if(last.plain + 1, past, is_made_submit);
  covered_ = {rebuilt.time_of(std::max(first.plain->begin, measured_from)),
              next == past ? Window::all_time().end : rebuilt.time_of(next->begin)};
}

Trace RebuiltRun::trace() const {
  return {host_, gpu_, transformed(host_.calls, &HostCall::correlation)};
}

}  // namespace cuperturb
