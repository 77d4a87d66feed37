#include "analysis/measure/profile.hpp"

#include <algorithm>

#include "analysis/measure/gpu_work.hpp"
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

/// Without one clock for calls and work, launches are judged by their lengths alone.
TraceCounts count_in(const Trace& trace, bool has_one_clock) {
  TraceCounts counts;
  LaunchReturns by_length;
  for (const HostCall& call : trace.host().calls) {
    if (call.kind == CallKind::other || !is_programs_own(call)) {
      continue;
    }
    const Operations work = trace.work_of(call);
    counts.kernel_launches += call.kind == CallKind::kernel_launch ? 1 : 0;
    if (call.kind == CallKind::graph_launch) {
      ++counts.graph_launches;
      counts.lost_graphs += work.empty() ? 1 : 0;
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

}  // namespace

void TraceCounts::add(const TraceCounts& other) {
  for (const auto count :
       {&TraceCounts::submits_with_work, &TraceCounts::early, &TraceCounts::far_early,
        &TraceCounts::kernel_launches, &TraceCounts::without_work, &TraceCounts::graph_launches,
        &TraceCounts::closed_graphs, &TraceCounts::lost_graphs, &TraceCounts::without_call,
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

double TraceCounts::recorded_share() const {
  // Kernels without a call may be those of the calls without work.
  const auto missing = [this](std::uint64_t unanswered, std::uint64_t launches) {
    return static_cast<double>(unanswered - std::min(unanswered, without_call)) /
           static_cast<double>(std::max<std::uint64_t>(launches, 1));
  };
  return 1 - std::max(missing(without_work, kernel_launches), missing(lost_graphs, graph_launches));
}

Profile::Profile(ImportedTrace source, std::string path, std::map<std::size_t, Timeline> witnessed,
                 std::vector<Message> warnings)
    : source_(std::move(source)),
      path_(std::move(path)),
      witnessed_(std::move(witnessed)),
      warnings_(std::move(warnings)) {
  // Such a log says how long each call took, and never when it began.
  const bool has_call_times = source_.format != "cuda-profile";
  for (std::size_t index = 0; index < source_.processes.size(); ++index) {
    Timeline& timeline = source_.processes[index].timeline;
    if (timeline.operations.empty()) {
      continue;
    }
    const bool has_one_clock =
        has_call_times && timeline.can_tell.operation_times && timeline.can_tell.correlation;
    ProfiledProcess& process = processes_.emplace_back(
        ProfiledProcess{source_.processes[index],
                        witnessed_.contains(index)
                            ? link_by_order(witnessed_[index], timeline, source_.is_incomplete)
                            : Trace::of_tracer(timeline)});
    process.counts = count_in(process.trace, has_one_clock);
    process.has_bursts = has_one_clock && process.counts.clocks_agree() &&
                         process.trace.orphans().size() < timeline.operations.size();
    counts_.add(process.counts);
  }
}

bool Profile::can_tell(bool Abilities::*ability) const {
  return !processes_.empty() && std::ranges::all_of(processes_, [ability](const auto& process) {
    return process.source.timeline.can_tell.*ability;
  });
}

bool Profile::has_bursts() const {
  return !processes_.empty() && std::ranges::all_of(processes_, &ProfiledProcess::has_bursts);
}

std::vector<std::string> Profile::command() const {
  const bool is_known = !processes_.empty() && !processes_.front().source.command.empty();
  return is_known ? processes_.front().source.command : std::vector<std::string>{"COMMAND"};
}

std::vector<Message> Profile::warnings() const {
  std::vector<Message> warnings = quotations(source_.warnings);
  append(warnings, warnings_);
  const auto warn = [&warnings](Reason reason, std::uint64_t count) {
    if (count > 0) {
      warnings.emplace_back(reason, count);
    }
  };
  std::uint64_t untimed = 0;
  for (const ImportedProcess& process : source_.processes) {
    untimed += process.timeline.untimed_operations;
  }
  warn(Reason::untimed_work, untimed);
  // The witness and the recorder each have a clock of their own, and those may differ a little.
  warn(Reason::early_work, source_.format == native_format ? counts_.far_early : counts_.early);
  warn(Reason::overdue_waits, counts_.clocks_agree() ? 0 : counts_.overdue);
  warn(Reason::launches_without_work, counts_.without_work);
  warn(Reason::closed_graphs, counts_.closed_graphs);
  warn(Reason::work_without_call, counts_.submits_with_work > 0 ? counts_.without_call : 0);
  return warnings;
}

}  // namespace cuperturb
