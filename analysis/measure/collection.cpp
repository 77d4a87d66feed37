// Finds the time in which a profiler with a window collected.
#include <algorithm>
#include <csignal>

#include <unordered_map>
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

const HostCall* first_call(const Timeline& timeline, CallKind kind, Nanoseconds from = 0) {
  const auto call = std::ranges::find_if(timeline.calls, [&](const HostCall& each) {
    return each.kind == kind && each.begin >= from && is_programs_own(each);
  });
  return call == timeline.calls.end() ? nullptr : &*call;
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

/// A launch lies in the window if any of its kernels does.
std::optional<Collection> by_launches(const Timeline& timeline, const ProfilerWindow& window) {
  std::unordered_map<std::uint64_t, std::uint64_t> kernels_of_graphs;
  std::optional<Collection> collection;
  double kernels = 0;
  for (const HostCall& call : timeline.calls) {
    if (call.kind == CallKind::other && call.amount > 0 && window.counts_nodes) {
      kernels_of_graphs[call.subject] = call.amount;
    }
    if (!is_launch(call) || !counts_for_the_profiler(call)) {
      continue;
    }
    if (collection && window.length && kernels >= window.from + *window.length) {
      return between(collection->during.begin, call.begin);
    }
    const bool is_known =
        call.kind == CallKind::graph_launch && kernels_of_graphs.contains(call.subject);
    kernels += is_known ? static_cast<double>(kernels_of_graphs[call.subject]) : 1;
    if (!collection && kernels > window.from) {
      collection = between(window.from > 0 ? call.begin : 0, never);
    }
  }
  return collection;
}

std::optional<Collection> by_profiler_api(const Timeline& timeline) {
  const HostCall* const start = first_call(timeline, CallKind::profiler_start);
  if (start == nullptr) {
    return std::nullopt;
  }
  const HostCall* const stop = first_call(timeline, CallKind::profiler_stop, start->end);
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

/// The time between the program's two submits on either side of a moment.
Window gap_around(const Timeline& timeline, Nanoseconds moment) {
  const auto is_own = [](const HostCall& call) { return is_submit(call) && is_programs_own(call); };
  const auto later = std::ranges::upper_bound(timeline.calls, moment, {}, &HostCall::begin);
  const auto next = std::find_if(later, timeline.calls.end(), is_own);
  const auto previous = std::find_if(std::reverse_iterator(later), timeline.calls.rend(), is_own);
  return {previous != timeline.calls.rend() ? std::min(previous->end, moment) : 0,
          next != timeline.calls.end() ? next->begin : never};
}

/// The first session with work in it. A profiler sets up before it turns CUPTI on, and sorts its
/// records after it turns it off, so the whole gap in the program's work counts as the pause.
std::optional<Collection> by_cupti_client(const ProcessTrace& process) {
  std::optional<Collection> collection;
  for (const Window session : process.cupti_sessions) {
    const Window opening = gap_around(process.timeline, session.begin);
    if (collection) {
      collection->reopened = std::max(opening.begin, collection->resumed);
      break;
    }
    if (opening.end < session.end) {
      const Window closing = gap_around(process.timeline, session.end);
      collection = between_pauses(opening.begin > 0 ? opening : Window{},
                                  closing.end < never ? closing : Window{never, never});
      collection->tracing_began = session.begin;
    }
  }
  return collection;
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

std::optional<Collection> as_triggered_in(const ProcessTrace& process, const Run& run,
                                          const ProfilerWindow& window) {
  using Trigger = ProfilerWindow::Trigger;
  switch (window.trigger) {
    case Trigger::launches:
      return by_launches(process.timeline, window);
    case Trigger::profiler_api:
      return by_profiler_api(process.timeline);
    case Trigger::range:
      return by_range(process.timeline, window.range);
    case Trigger::cupti_client:
      return by_cupti_client(process);
    default:
      return as_announced(run, process.pid);
  }
}

/// One process's pause holds the program up only once `other` has stopped submitting too.
void shorten_pauses(Collection& collection, const Timeline& other) {
  for (Window* pause : {&collection.opening, &collection.closing}) {
    pause->begin = std::max(pause->begin, gap_around(other, pause->end).begin);
  }
}

/// That of the busiest process in which the window opens.
std::optional<Collection> as_triggered(const Run& run, const Program& program,
                                       const ProfilerWindow& window) {
  if (window.trigger == ProfilerWindow::Trigger::none) {
    return between(0, never);
  }
  if (window.trigger == ProfilerWindow::Trigger::seconds) {
    return by_seconds(program, window);
  }
  const std::vector<const ProcessTrace*> processes = from_the_busiest(program);
  for (const ProcessTrace* process : processes) {
    if (auto collection = as_triggered_in(*process, run, window)) {
      for (const ProcessTrace* other : processes) {
        if (other != process) {
          shorten_pauses(*collection, other->timeline);
        }
      }
      return collection;
    }
  }
  return std::nullopt;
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

bool was_ended_by_profiler(const Run& run, const Program& program, const ProfilerWindow& window,
                           const Collection& collection) {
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
  // ncu counts only what its filters match, so it may end the program at any launch.
  const bool at_any_time = window.trigger == ProfilerWindow::Trigger::launches && !window.length;
  return was_killed ? at_any_time || program.ended + clock_difference >= collection.during.end
                    : outside.succeeded() && program.ended >= collection.during.end;
}

}  // namespace cuperturb
