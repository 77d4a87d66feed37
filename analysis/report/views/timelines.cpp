#include "analysis/report/views/timelines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/views/marks.hpp"
#include "analysis/report/views/overview.hpp"

namespace cuperturb {
namespace {

const Timeline* with_calls(const Timeline& timeline) {
  return timeline.calls.empty() ? nullptr : &timeline;
}

const Timeline* with_timed_work(const Timeline& timeline) {
  return timeline.can_tell.operation_times && !timeline.operations.empty() ? &timeline : nullptr;
}

/// Equal names get a number, since pids differ from run to run.
std::vector<TracedProcess> drawable(std::vector<TracedProcess> processes) {
  std::erase_if(processes, [](const TracedProcess& process) {
    return process.host == nullptr && process.gpu == nullptr;
  });
  std::map<std::string, int> seen;
  for (TracedProcess& process : processes) {
    if (const int number = ++seen[process.name]; number > 1) {
      process.name += fmt::format(" ({})", number);
    }
  }
  return processes;
}

/// Where nothing was submitted, as in a run that hangs early, the calls stand for the work.
Window work_of(const std::deque<LinkedProcess>& processes) {
  std::optional<Window> work;
  std::optional<Window> calls;
  const auto widen = [](std::optional<Window>& window, Nanoseconds begin, Nanoseconds end) {
    window = window ? Window{std::min(window->begin, begin), std::max(window->end, end)}
                    : Window{begin, end};
  };
  for (const LinkedProcess& process : processes) {
    for (const Burst& burst : process.bursts) {
      widen(work, burst.begin, burst.end);
    }
    if (const Timeline* const gpu = process.traced.gpu) {
      for (const Operation& operation : gpu->operations) {
        widen(work, operation.start, operation.end);
      }
    }
    if (const Timeline* const host = process.traced.host) {
      widen(calls, host->calls.front().begin, host->calls.back().end);
    }
  }
  return work.value_or(calls.value_or(Window{}));
}

std::vector<Span> known_spans(const TracedRun& run, FindingKind kind, Nanoseconds origin) {
  std::vector<Span> spans;
  if (const auto times = run.times.find(kind); times != run.times.end()) {
    for (const Window& window : times->second) {
      spans.push_back({window.begin - origin, std::max(window.begin, window.end) - origin});
    }
  }
  return spans;
}

}  // namespace

std::vector<TracedProcess> traced_processes(const Program& program) {
  std::vector<TracedProcess> processes;
  std::vector<const ProcessTrace*> recorders = program.recorder_traces;
  for (const ProcessTrace* witness : program.witness_traces) {
    if (witness->timeline.calls.empty()) {
      continue;
    }
    processes.push_back({base_name(witness->executable), &witness->timeline});
    const auto recorder = std::ranges::find_if(recorders, [witness](const ProcessTrace* trace) {
      return trace->pid == witness->pid && trace->opened >= witness->opened;
    });
    if (recorder != recorders.end()) {
      processes.back().gpu = with_timed_work((*recorder)->timeline);
      recorders.erase(recorder);
    }
  }
  for (const ProcessTrace* alone : recorders) {
    processes.push_back({base_name(alone->executable), with_calls(alone->timeline),
                         with_timed_work(alone->timeline)});
  }
  return drawable(std::move(processes));
}

std::vector<TracedProcess> traced_processes(const ImportedTrace& trace) {
  std::vector<TracedProcess> processes;
  for (const ImportedProcess& process : trace.processes) {
    const std::string name = process.rank              ? fmt::format("rank {}", *process.rank)
                             : process.command.empty() ? fmt::format("process {}", process.pid)
                                                       : base_name(process.command.front());
    processes.push_back({name, with_calls(process.timeline), with_timed_work(process.timeline)});
  }
  return drawable(std::move(processes));
}

void add_timelines(WorkloadViews& views, const std::vector<TracedRun>& runs, ViewDetail detail) {
  std::vector<BurstCensus> censuses;
  for (const TracedRun& run : runs) {
    if (run.processes.empty()) {
      continue;
    }
    const std::deque<LinkedProcess> processes(run.processes.begin(), run.processes.end());
    const Window work = work_of(processes);
    TimelineView view{run.title, run.note, run.is_judged};
    view.work = {0, work.length()};
    for (const LinkedProcess& process : processes) {
      view.shows_gpu |= process.traced.gpu != nullptr;
      add_tracks(view, process, work.begin);
    }
    BurstCensus& census = censuses.emplace_back(census_of(processes, work.begin));
    view.marks = mark_causes(run.causes, view, processes, work.begin, census);
    for (const Finding* finding : run.findings) {
      view.marks.push_back(mark_finding(*finding, known_spans(run, finding->kind, work.begin), view,
                                        census, censuses.front()));
    }
    views.timelines.push_back(std::move(view));
  }
  views.moments = moments_in(censuses);
  if (detail == ViewDetail::overview) {
    reduce_to_overview(views);
  }
}

}  // namespace cuperturb
