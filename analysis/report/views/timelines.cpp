#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/model/places.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t most_moments = 10;

/// Every time that a run has one kind of burst.
struct Repeats {
  std::vector<Span> spans;
  Place place;                  ///< Of the last.
  bool has_one_range = true;    ///< Some programs number their ranges by the step.
  bool launches_block = false;  ///< Seen in the last, which takes a GPU timeline.
  bool is_marked = false;

  [[nodiscard]] Nanoseconds total() const {
    return std::transform_reduce(spans.begin(), spans.end(), Nanoseconds{0}, std::plus{},
                                 std::mem_fn(&Span::length));
  }
};

using BurstIndex = std::map<BurstKey, Repeats>;

Span span_from(Nanoseconds origin, const auto& stretch) {
  return {stretch.begin - origin, stretch.end - origin};
}

bool launches_block_in(const Burst& burst) {
  Returns returns;
  for (const Submit& submit : burst.submits) {
    if (submit.is_launch()) {
      returns.add(!submit.operations.empty() && outlasts(*submit.call, *submit.operations.back()),
                  true);
    }
  }
  return returns.late_share() == 1;
}

Mark mark_at(std::vector<Span> spans, Mark mark, const TimelineView& view) {
  std::ranges::sort(spans, {}, &Span::begin);
  for (const Span& span : spans) {
    if (!mark.spans.empty() && span.begin < mark.spans.back().end) {
      mark.spans.back().end = std::max(mark.spans.back().end, span.end);
    } else {
      mark.spans.push_back(span);
    }
  }
  mark.is_located = !spans.empty();
  if (!mark.is_located) {
    mark.spans = {view.work};
  }
  return mark;
}

/// The stream is left aside: which one has the longest kernel varies from repeat to repeat.
bool lies_at(const Place& burst, const Place& wanted) {
  const auto agrees = [&](std::string Place::*part) {
    return (wanted.*part).empty() || wanted.*part == burst.*part;
  };
  return !(wanted.kernel.empty() && wanted.range.empty()) && agrees(&Place::kernel) &&
         agrees(&Place::shape) && agrees(&Place::range);
}

const Repeats* most_grown_at(const Place& place, const BurstIndex& bursts,
                             const BurstIndex& without) {
  const Repeats* most = nullptr;
  Nanoseconds most_growth = 0;
  for (const auto& [key, repeats] : bursts) {
    const auto same = without.find(key);
    const bool is_known = same != without.end();
    const Nanoseconds growth = repeats.total() - (is_known ? same->second.total() : 0);
    // A run without a GPU timeline knows less about its places.
    if ((lies_at(repeats.place, place) || (is_known && lies_at(same->second.place, place))) &&
        (most == nullptr || growth > most_growth)) {
      most = &repeats;
      most_growth = growth;
    }
  }
  return most;
}

std::vector<Span> runs_of_kernel(const std::string& kernel, const TimelineView& view) {
  std::vector<Span> spans;
  for (const Track& track : view.tracks) {
    for (const Slice& slice : track.slices) {
      const SliceLabel& label = view.labels[slice.label];
      if (label.kind == SliceKind::kernel && label.name == kernel) {
        spans.push_back(slice.span);
      }
    }
  }
  return spans;
}

/// The repeat of median length, so that the picture is of no outlier.
Span typical_span(std::vector<Span> spans) {
  const auto middle = spans.begin() + std::ssize(spans) / 2;
  std::ranges::nth_element(spans, middle, {}, &Span::length);
  return *middle;
}

Moment moment_of(const BurstKey& key, const std::vector<BurstIndex>& indices) {
  Moment moment;
  for (const BurstIndex& bursts : indices) {
    const auto entry = bursts.find(key);
    if (entry == bursts.end()) {
      moment.spans.emplace_back();
      continue;
    }
    const Repeats& repeats = entry->second;
    moment.spans.emplace_back(typical_span(repeats.spans));
    if (moment.title.empty()) {
      Place place = repeats.place;
      place.stream.clear();
      place.range = repeats.has_one_range ? place.range : "";
      place.call = place.kernel.empty() ? place.call : "";
      moment.title =
          (key.first_use ? "First burst with " : "Typical burst with ") + place_text(place);
    }
  }
  return moment;
}

/// Warm-up is left out.
BurstIndex index_of(const ShownRun& run, Nanoseconds origin) {
  BurstIndex bursts;
  for (const ShownProcess& process : run.processes) {
    if (!process.trace) {
      continue;
    }
    const Places places(*process.trace);
    std::map<BurstKey, std::pair<const Burst*, const Burst*>> first_and_last;
    for (const Burst& burst : process.bursts) {
      if (burst.end <= run.settled_at) {
        continue;
      }
      const BurstKey key = burst.key();
      bursts[key].spans.push_back(span_from(origin, burst));
      first_and_last.try_emplace(key, &burst, nullptr).first->second.second = &burst;
    }
    for (const auto& [key, ends] : first_and_last) {
      Repeats& repeats = bursts[key];
      repeats.place = places.of(*ends.second);
      repeats.launches_block = launches_block_in(*ends.second);
      repeats.has_one_range &= places.of(*ends.first).range == repeats.place.range;
    }
  }
  return bursts;
}

/// The `known` spans; else the kind of burst at the finding's place that has grown most from
/// `without`; else the kernel of that place; else the whole of the work. Blocking launches are
/// also marked in each kind of burst that shows them, and does not in `without`.
Mark mark_finding(const Finding& finding, const std::vector<Span>& known, const TimelineView& view,
                  BurstIndex& bursts, const BurstIndex& without) {
  const Mark mark{std::string(name_of(finding.kind)), finding.summary};
  if (!known.empty()) {
    return mark_at(known, mark, view);
  }
  const Repeats* const most_grown = most_grown_at(finding.place, bursts, without);
  std::vector<Span> spans;
  for (auto& [key, repeats] : bursts) {
    const auto same = without.find(key);
    const bool newly_blocks =
        repeats.launches_block && same != without.end() && !same->second.launches_block;
    if (&repeats == most_grown || (finding.kind == FindingKind::blocking_launch && newly_blocks)) {
      repeats.is_marked = true;
      append(spans, repeats.spans);
    }
  }
  return mark_at(spans.empty() ? runs_of_kernel(finding.place.kernel, view) : spans, mark, view);
}

/// For each cause, the bursts that it costs time in.
std::vector<Mark> mark_causes(const std::vector<const Cause*>& causes, const TimelineView& view,
                              const std::vector<ShownProcess>& processes, Nanoseconds origin,
                              BurstIndex& bursts) {
  std::map<CauseKind, std::vector<Span>> spans;
  for (const ShownProcess& process : processes) {
    for (std::size_t index = 0; index < process.costs.size(); ++index) {
      const Burst& burst = process.bursts[index];
      for (const Cause* cause : causes) {
        if (process.costs[index].contains(cause->kind)) {
          spans[cause->kind].push_back(span_from(origin, burst));
          bursts[burst.key()].is_marked = true;
        }
      }
    }
  }
  return transformed(causes, [&](const Cause* cause) {
    return mark_at(spans[cause->kind], {std::string(name_of(cause->kind)), cause->summary, true},
                   view);
  });
}

/// From one index for each timeline.
std::vector<Moment> moments_in(const std::vector<BurstIndex>& indices) {
  using Merit = std::tuple<bool, bool, Nanoseconds>;  // marked, not a first use, and its time
  std::map<BurstKey, Merit> merits;
  for (const BurstIndex& bursts : indices) {
    for (const auto& [key, repeats] : bursts) {
      merits[key] = std::max(merits[key], {repeats.is_marked, !key.first_use, repeats.total()});
    }
  }
  std::vector<std::pair<BurstKey, Merit>> ranked(merits.begin(), merits.end());
  std::ranges::stable_sort(ranked, std::greater{}, &std::pair<BurstKey, Merit>::second);
  ranked.resize(std::min(ranked.size(), most_moments));
  return transformed(ranked, [&indices](auto& entry) { return moment_of(entry.first, indices); });
}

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
  std::vector<LostKernels> lost;
  Moment step{.title = "Typical step", .is_step = true};
  for (const TitledRun& run : runs) {
    const std::vector<ShownProcess>& processes = run.shown->processes;
    if (processes.empty()) {
      continue;
    }
    const Window work = work_of(processes);
    TimelineView view{run.title, run.note, run.is_judged};
    view.work = {0, work.length()};
    view.is_rebuilt = run.shown->rebuilt.has_value();
    view.profiler = run.shown->profiler && !view.is_rebuilt ? run.shown->profiler->name : "";
    // Equal names get a number, since pids differ from run to run.
    std::map<std::string, int> seen;
    for (const ShownProcess& process : processes) {
      view.shows_gpu |= process.gpu != nullptr;
      const int number = ++seen[process.name];
      add_tracks(view, process, process.name + (number > 1 ? fmt::format(" ({})", number) : ""),
                 work.begin);
    }
    count_kernels(view);
    lost.push_back(lost_kernels_in(*run.shown));
    BurstIndex& bursts = indices.emplace_back(index_of(*run.shown, work.begin));
    view.marks = mark_causes(run.causes, view, processes, work.begin, bursts);
    for (const Finding* finding : run.findings) {
      view.marks.push_back(mark_finding(*finding, known_spans(run, finding->kind, work.begin), view,
                                        bursts, indices.front()));
    }
    views.timelines.push_back(std::move(view));
    const std::optional<Window>& typical = run.shown->step;
    step.spans.push_back(typical ? std::optional(span_from(work.begin, *typical)) : std::nullopt);
  }
  note_missing_kernels(views.timelines, lost);
  views.moments = moments_in(indices);
  if (std::ranges::any_of(step.spans, [](auto& span) { return span.has_value(); })) {
    views.moments.insert(views.moments.begin(), std::move(step));
  }
  if (detail == ViewDetail::overview) {
    reduce_to_overview(views);
  }
}

}  // namespace cuperturb
