#include "analysis/measure/trace_counts.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/model/calls.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// When the work that one thread has submitted ends. Other threads may have other contexts.
struct ThreadWork {
  Nanoseconds all = 0;
  std::unordered_map<std::uint64_t, Nanoseconds> by_stream;
};

void count_waits(TraceCounts& counts, const Trace& trace) {
  const std::vector<Operation>& operations = trace.gpu()->operations;
  // A wait for the device does not say for which.
  const bool has_one_device = std::ranges::all_of(
      operations, [&](const Operation& work) { return work.device == operations.front().device; });
  const auto count = [&counts](const HostCall& wait, Nanoseconds work_end) {
    counts.waits += work_end > wait.begin ? 1 : 0;
    counts.overdue += work_end > wait.end + thresholds.clock_slack ? 1 : 0;
  };
  std::unordered_map<std::uint32_t, ThreadWork> threads;
  for (const HostCall& call : trace.host().calls) {
    if (call.kind == CallKind::other || !is_programs_own(call) || !call.returned) {
      continue;
    }
    ThreadWork& thread = threads[call.thread];
    for (const Operation* work : trace.work_of(call)) {
      Nanoseconds& on_stream = thread.by_stream[call.stream];
      on_stream = std::max(on_stream, work->end);
      thread.all = std::max(thread.all, work->end);
      if (call.kind == CallKind::kernel_launch && work->duration() >= thresholds.long_work &&
          outlasts(call, *work)) {
        count(call, work->end);
      }
    }
    if (call.kind == CallKind::context_wait && has_one_device) {
      count(call, thread.all);
    } else if (call.kind == CallKind::stream_wait && has_one_device && !is_vague_wait(call)) {
      count(call, thread.by_stream[call.stream]);
    }
  }
}

}  // namespace

void TraceCounts::add(const TraceCounts& other) {
  for (const auto count :
       {&TraceCounts::submits_with_work, &TraceCounts::early, &TraceCounts::far_early,
        &TraceCounts::without_work, &TraceCounts::closed_graphs, &TraceCounts::without_call,
        &TraceCounts::waits, &TraceCounts::overdue}) {
    this->*count += other.*count;
  }
  returns.add(other.returns);
}

bool TraceCounts::clocks_agree() const {
  return static_cast<double>(far_early) <=
             thresholds.early_work_share * static_cast<double>(submits_with_work) &&
         static_cast<double>(overdue) <= thresholds.overdue_wait_share * static_cast<double>(waits);
}

TraceCounts count_in(const Trace& trace, bool has_one_clock) {
  TraceCounts counts;
  LaunchReturns by_length;
  for (const HostCall& call : trace.host().calls) {
    if (call.kind == CallKind::other || !is_programs_own(call)) {
      continue;
    }
    const Operations work = trace.work_of(call);
    if (call.kind == CallKind::graph_launch) {
      counts.closed_graphs += work.empty() || work.front()->kind == OperationKind::graph ? 1 : 0;
    }
    if (work.empty()) {
      counts.without_work += call.kind == CallKind::kernel_launch ? 1 : 0;
      continue;
    }
    const Operation& first = *work.front();
    ++counts.submits_with_work;
    counts.early += has_one_clock && first.start < call.begin ? 1 : 0;
    counts.far_early += has_one_clock && first.start < call.begin - thresholds.clock_slack ? 1 : 0;
    if (call.kind == CallKind::kernel_launch) {
      counts.returns.add(call, first);
      by_length.add_by_length(call, first);
    }
  }
  if (has_one_clock) {
    count_waits(counts, trace);
  }
  counts.returns = has_one_clock && counts.clocks_agree() ? counts.returns : by_length;
  counts.without_call =
      std::ranges::count(trace.orphans(), OperationKind::kernel, &Operation::kind);
  return counts;
}

}  // namespace cuperturb
