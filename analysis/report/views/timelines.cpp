#include "analysis/report/views/timelines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/views/marks.hpp"
#include "analysis/report/views/overview.hpp"

namespace cuperturb {
namespace {

/// Where nothing was submitted, as in a run that hangs early, the calls stand for the work.
Window work_of(const std::vector<ShownProcess>& processes) {
  std::optional<Window> work;
  std::optional<Window> calls;
  const auto widen = [](std::optional<Window>& window, Nanoseconds begin, Nanoseconds end) {
    window = window ? Window{std::min(window->begin, begin), std::max(window->end, end)}
                    : Window{begin, end};
  };
  for (const ShownProcess& process : processes) {
    for (const Burst& burst : process.bursts) {
      widen(work, burst.begin, burst.end);
    }
    if (const Timeline* const gpu = process.gpu) {
      for (const Operation& operation : gpu->operations) {
        widen(work, operation.start, operation.end);
      }
    }
    if (const Timeline* const host = process.host) {
      widen(calls, host->calls.front().begin, host->calls.back().end);
    }
  }
  return work.value_or(calls.value_or(Window{}));
}

std::vector<Span> known_spans(const TitledRun& run, FindingKind kind, Nanoseconds origin) {
  std::vector<Span> spans;
  if (const auto times = run.shown->times.find(kind); times != run.shown->times.end()) {
    for (const Window& window : times->second) {
      spans.push_back({window.begin - origin, std::max(window.begin, window.end) - origin});
    }
  }
  return spans;
}

}  // namespace

void add_timelines(WorkloadViews& views, const std::vector<TitledRun>& runs, ViewDetail detail) {
  std::vector<BurstIndex> indices;
  Moment step{"Typical step"};
  for (const TitledRun& run : runs) {
    const std::vector<ShownProcess>& processes = run.shown->processes;
    if (processes.empty()) {
      continue;
    }
    const Window work = work_of(processes);
    TimelineView view{run.title, run.note, run.is_judged};
    view.work = {0, work.length()};
    // Equal names get a number, since pids differ from run to run.
    std::map<std::string, int> seen;
    for (const ShownProcess& process : processes) {
      view.shows_gpu |= process.gpu != nullptr;
      const int number = ++seen[process.name];
      add_tracks(view, process, process.name + (number > 1 ? fmt::format(" ({})", number) : ""),
                 work.begin);
    }
    BurstIndex& bursts = indices.emplace_back(index_of(*run.shown, work.begin));
    view.marks = mark_causes(run.causes, view, processes, work.begin, bursts);
    for (const Finding* finding : run.findings) {
      view.marks.push_back(mark_finding(*finding, known_spans(run, finding->kind, work.begin), view,
                                        bursts, indices.front()));
    }
    views.timelines.push_back(std::move(view));
    const std::optional<Window>& typical = run.shown->step;
    step.spans.push_back(
        typical ? std::optional(Span{typical->begin - work.begin, typical->end - work.begin})
                : std::nullopt);
  }
  views.moments = moments_in(indices);
  if (!step.spans.empty() &&
      std::ranges::all_of(step.spans, [](auto& span) { return span.has_value(); })) {
    views.moments.insert(views.moments.begin(), std::move(step));
  }
  if (detail == ViewDetail::overview) {
    reduce_to_overview(views);
  }
}

}  // namespace cuperturb
