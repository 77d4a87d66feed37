// Finds the time in which a profiler with a window collected.
#include <algorithm>
#include <csignal>

#include "analysis/measure/program.hpp"

namespace cuperturb {
namespace {

constexpr Nanoseconds never = Window::all_time().end;

Collection between(Nanoseconds opened, Nanoseconds closed) {
  return {{opened, closed}, closed};
}

Collection between_pauses(Window opening, Window closing) {
  return {{opening.end, closing.begin}, closing.end, opening, closing};
}

/// A profiler takes the canary's launches for the program's.
bool counts_for_the_profiler(HostCall call) {
  if (call.kind == CallKind::kernel_launch) {
    call.flags &= static_cast<std::uint8_t>(~format::call_by_tool);
  }
  return is_programs_own(call);
}

/// The `skipped` calls of that kind come before it.
const HostCall* nth_call(const Timeline& timeline, CallKind kind, double skipped,
                         Nanoseconds from = 0) {
  for (const HostCall& call : timeline.calls) {
    if (call.kind == kind && call.begin >= from && counts_for_the_profiler(call) && --skipped < 0) {
      return &call;
    }
  }
  return nullptr;
}

std::optional<Collection> by_seconds(const Program& program, const ProfilerWindow& window) {
  const auto moment = [&program](double seconds) {
    constexpr double a_century = 3e9;
    return program.began + static_cast<Nanoseconds>(std::clamp(seconds, 0.0, a_century) * second);
  };
  // After a delay nsys 2025.3 takes about a quarter of a second to begin, and only then counts the
  // duration. It goes on writing for a while.
  constexpr double most_seconds_to_open = 0.5;
  constexpr double seconds_to_close = 1;
  const double lag = window.from > 0 ? most_seconds_to_open : 0;
  const Nanoseconds open = moment(window.from + lag);
  if (open > program.ended) {
    return std::nullopt;
  }
  Collection collection = between(open, never);
  collection.opened_within = Window{moment(window.from), open};
  if (window.length) {
    collection.during.end = std::max(open, moment(window.from + *window.length));
    collection.resumed = moment(window.from + lag + *window.length + seconds_to_close);
    collection.closed_within = Window{collection.during.end, collection.resumed};
  }
  return collection;
}

std::optional<Collection> by_launches(const Timeline& timeline, const ProfilerWindow& window) {
  const HostCall* const first = nth_call(timeline, CallKind::kernel_launch, window.from);
  const HostCall* const past =
      window.length ? nth_call(timeline, CallKind::kernel_launch, window.from + *window.length)
                    : nullptr;
  if (first == nullptr) {
    return std::nullopt;
  }
  return between(window.from > 0 ? first->begin : 0, past != nullptr ? past->begin : never);
}

std::optional<Collection> by_profiler_api(const Timeline& timeline) {
  const HostCall* const start = nth_call(timeline, CallKind::profiler_start, 0);
  if (start == nullptr) {
    return std::nullopt;
  }
  const HostCall* const stop = nth_call(timeline, CallKind::profiler_stop, 0, start->end);
  return between_pauses({start->begin, start->end},
                        stop != nullptr ? Window{stop->begin, stop->end} : Window{never, never});
}

std::optional<Collection> by_range(const Timeline& timeline, const std::string& name) {
  const auto range = std::ranges::find_if(
      timeline.ranges, [&](const NamedSpan& span) { return timeline.names[span.name] == name; });
  if (range == timeline.ranges.end()) {
    return std::nullopt;
  }
  return Collection{.during = {range->begin, range->end},
                    .resumed = range->end,
                    .opened_within = Window{range->begin, range->begin},
                    .closed_within = Window{range->end, range->end}};
}

std::optional<Collection> as_announced(const Run& run, std::uint32_t pid) {
  const auto opening = run.announcements.find("opening " + std::to_string(pid));
  const auto closing = run.announcements.find("closing " + std::to_string(pid));
  if (opening == run.announcements.end()) {
    return std::nullopt;
  }
  return between_pauses(
      opening->second, closing != run.announcements.end() ? closing->second : Window{never, never});
}

std::optional<Collection> as_triggered(const Run& run, const Program& program,
                                       const ProfilerWindow& window) {
  using Trigger = ProfilerWindow::Trigger;
  if (window.trigger == Trigger::none) {
    return between(0, never);
  }
  if (window.trigger == Trigger::seconds) {
    return by_seconds(program, window);
  }
  const ProcessTrace* const process = busiest_process(program);
  if (process == nullptr) {
    return std::nullopt;
  }
  switch (window.trigger) {
    case Trigger::launches:
      return by_launches(process->timeline, window);
    case Trigger::profiler_api:
      return by_profiler_api(process->timeline);
    case Trigger::range:
      return by_range(process->timeline, window.range);
    default:
      return as_announced(run, process->pid);
  }
}

}  // namespace

std::optional<Collection> find_collection(const Run& run, const Program& program,
                                          const ProfilerWindow& window) {
  auto collection = as_triggered(run, program, window);
  if (collection && !window.closes) {
    collection->resumed = collection->during.end = never;
    collection->closed_within.reset();
  }
  if (collection && (window.repeats || window.ends_program)) {
    collection->resumed = never;
  }
  return collection;
}

bool was_ended_by_profiler(const Run& run, const Program& program, const Collection& collection) {
  // A profiler's clock is its own, and a killed program's end is seen by samples.
  constexpr Nanoseconds clock_difference = 1 * second;
  constexpr int shell_signal_base = 128;
  const Supervision& outside = run.supervision;
  const int signal =
      outside.ending == Ending::signalled ? outside.code : outside.code - shell_signal_base;
  const bool was_killed = outside.ending != Ending::timed_out &&
                          outside.ending != Ending::interrupted &&
                          (signal == SIGTERM || signal == SIGKILL || signal == SIGINT);
  // One that handles the signal exits as if it had finished.
  return was_killed ? program.ended + clock_difference >= collection.during.end
                    : outside.succeeded() && program.ended >= collection.during.end;
}

}  // namespace cuperturb
