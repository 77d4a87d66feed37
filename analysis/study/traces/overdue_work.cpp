#include "analysis/study/traces/overdue_work.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

/// A launch that lasts as long as its long kernel, and covers most of it, has waited for it. One
/// that a full queue holds back returns long before its kernel starts.
bool waits_for_its_kernel(const HostCall& launch, const Operation& kernel) {
  constexpr Nanoseconds long_kernel = 10 * clock_slack;
  return launch.kind == CallKind::kernel_launch && kernel.duration() >= long_kernel &&
         launch.duration() >= kernel.duration() && kernel.end <= launch.end + kernel.duration() / 2;
}

/// When the work that one thread has submitted ends. Other threads may have other contexts.
struct ThreadWork {
  Nanoseconds all = 0;
  std::unordered_map<std::uint64_t, Nanoseconds> by_stream;
};

}  // namespace

OverdueWork find_overdue_work(const Timeline& timeline, const WorkLinks& links) {
  // A wait for the device does not say for which.
  const bool has_one_device = std::ranges::all_of(timeline.operations, [&](const Operation& work) {
    return work.device == timeline.operations.front().device;
  });
  OverdueWork found;
  const auto judge = [&found](const HostCall& wait, Nanoseconds work_end) {
    found.waits += work_end > wait.begin ? 1 : 0;
    found.overdue += work_end > wait.end + clock_slack ? 1 : 0;
  };
  std::unordered_map<std::uint32_t, ThreadWork> threads;
  for (const HostCall& call : timeline.calls) {
    if (call.kind == CallKind::other || !is_programs_own(call) || !call.returned) {
      continue;
    }
    ThreadWork& thread = threads[call.thread];
    for (const Operation* work : links.work_of(call)) {
      Nanoseconds& on_stream = thread.by_stream[call.stream];
      on_stream = std::max(on_stream, work->end);
      thread.all = std::max(thread.all, work->end);
      if (waits_for_its_kernel(call, *work)) {
        judge(call, work->end);
      }
    }
    if (call.kind == CallKind::context_wait && has_one_device) {
      judge(call, thread.all);
    } else if (call.kind == CallKind::stream_wait && has_one_device && !is_vague_wait(call)) {
      judge(call, thread.by_stream[call.stream]);
    }
  }
  return found;
}

}  // namespace cuperturb
