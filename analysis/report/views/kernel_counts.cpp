// Which kernels a timeline has, and how many it lacks.
#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/model/lists.hpp"
#include "analysis/report/views/views.hpp"

namespace cuperturb {
namespace {

std::uint64_t drawn_kernels(const TimelineView& view) {
  std::uint64_t count = 0;
  for (const KernelTotal& kernel : view.kernels) {
    count += view.shows_gpu ? kernel.count : 0;
  }
  return count;
}

/// Those before the first work and after the last lie outside a profiler's window.
std::uint64_t launches_without_work(const Trace& trace) {
  Window recorded{Window::all_time().end, 0};
  const auto widen = [&recorded](Nanoseconds time) {
    recorded = {std::min(recorded.begin, time), std::max(recorded.end, time)};
  };
  std::vector<Nanoseconds> without_work;
  for (const HostCall& call : trace.host().calls) {
    if (!is_launch(call) || !is_made_submit(call)) {
      continue;
    }
    if (trace.work_of(call).empty()) {
      without_work.push_back(call.begin);
    } else {
      widen(call.begin);
    }
  }
  // The witness's calls are linked by their order, so no work is linked after the first loss.
  for (const Operation* work : trace.is_witnessed() ? trace.orphans() : Operations{}) {
    widen(work->start);
  }
  const auto amid = static_cast<std::uint64_t>(
      std::ranges::count_if(without_work, [recorded](auto time) { return recorded.holds(time); }));
  // Work that could not be tied to its call is drawn all the same.
  const auto orphans = static_cast<std::uint64_t>(
      std::ranges::count(trace.orphans(), OperationKind::kernel, &Operation::kind));
  return amid - std::min(amid, orphans);
}

}  // namespace

void count_kernels(TimelineView& view) {
  using NamedSlices =
      std::tuple<std::string_view, SliceKind, std::string_view>;  // process and kernel
  std::map<NamedSlices, std::vector<Slice*>> all;
  for (Track& track : view.tracks) {
    // Names are long, so each label is looked up only once.
    std::map<std::uint32_t, std::vector<Slice*>*> by_label;
    for (Slice& slice : track.slices) {
      if (const SliceLabel& label = view.labels[slice.label]; !label.kernel().empty()) {
        std::vector<Slice*>*& series = by_label[slice.label];
        series = series != nullptr ? series : &all[{track.process, label.kind, label.kernel()}];
        series->push_back(&slice);
      }
    }
  }
  std::map<std::string_view, KernelTotal> totals;
  for (auto& [series, slices] : all) {
    const auto& [process, kind, name] = series;
    std::ranges::stable_sort(slices, {}, [](const Slice* slice) {
      return std::pair(slice->launched(), slice->span.begin);
    });
    KernelTotal sum{std::string(name)};
    for (Slice* slice : slices) {
      slice->ordinal = static_cast<std::uint32_t>(++sum.count);
      sum.ns += kind == SliceKind::kernel ? slice->span.length() : 0;
    }
    if (view.shows_gpu == (kind == SliceKind::kernel)) {
      KernelTotal& total = totals[name];
      total = {sum.name, total.count + sum.count, total.ns + sum.ns};
    }
  }
  view.kernels = transformed(totals, [](auto& entry) { return std::move(entry.second); });
  std::ranges::stable_sort(view.kernels, std::greater{}, [](const KernelTotal& total) {
    return std::pair(total.ns, total.count);
  });
}

LostKernels lost_kernels_in(const ShownRun& run) {
  LostKernels lost;
  for (const ShownProcess& process : run.processes) {
    if (process.gpu == nullptr) {
      continue;
    }
    lost.launches += process.trace ? launches_without_work(*process.trace) : 0;
    if (!process.trace || std::ranges::any_of(process.gpu->operations, &Operation::in_graph)) {
      lost.untimed += process.gpu->untimed_operations;
    }
  }
  return lost;
}

void note_missing_kernels(std::vector<TimelineView>& timelines,
                          const std::vector<LostKernels>& lost) {
  // A few lost kernels in thousands leave the gaps as they are.
  constexpr std::uint64_t drawn_for_each_missing = 100;
  const std::vector<std::uint64_t> drawn = transformed(timelines, drawn_kernels);
  const bool can_compare = std::ranges::count(timelines, true, &TimelineView::shows_gpu) > 1;
  for (std::size_t index = 0; index < timelines.size(); ++index) {
    TimelineView& view = timelines[index];
    const std::uint64_t untimed =
        can_compare ? std::min(lost[index].untimed, std::ranges::max(drawn) - drawn[index])
                    : lost[index].untimed;
    view.missing_kernels = std::max(lost[index].launches, untimed);
    if (view.missing_kernels * drawn_for_each_missing > drawn[index]) {
      view.gpus.clear();
    }
  }
}

}  // namespace cuperturb
