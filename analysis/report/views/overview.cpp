// Brings timelines down to a size that a page can hold.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

/// Of the slices that reach into `span`.
std::int64_t busy_time_of(const Track& track, Span span) {
  std::int64_t sum = 0;
  for (const Slice& slice : track.slices) {
    sum += slice.span.overlaps(span) ? slice.span.length() - slice.idle_ns : 0;
  }
  return sum;
}

/// Returns how many are gone.
template <typename Item>
std::size_t cut_to(std::vector<Item>& items, std::size_t most) {
  const std::size_t excess = items.size() - std::min(items.size(), most);
  items.resize(items.size() - excess);
  return excess;
}

/// The least busy go: in `opening`, which the page shows first, and then in the whole of the work.
void drop_tracks(TimelineView& view, Span opening, std::size_t most) {
  if (view.tracks.size() <= most) {
    return;
  }
  // The n-th busiest rows of streams, of calls and of ranges rank alike, so none crowds others out.
  using Business = std::pair<std::int64_t, std::int64_t>;
  std::map<std::pair<bool, bool>, std::multimap<Business, Track*, std::greater<>>> by_side;
  for (Track& track : view.tracks) {
    const SliceKind kind = view.labels[track.slices.front().label].kind;
    by_side[{kind == SliceKind::kernel || kind == SliceKind::copy, kind == SliceKind::range}]
        .emplace(Business{busy_time_of(track, opening), busy_time_of(track, view.work)}, &track);
  }
  std::multimap<std::size_t, Track*> ranked;
  for (const auto& [side, tracks] : by_side) {
    std::size_t rank = 0;
    for (const auto& [time, track] : tracks) {
      ranked.emplace(rank++, track);
    }
  }
  for (auto entry = std::next(ranked.begin(), static_cast<std::ptrdiff_t>(most));
       entry != ranked.end(); ++entry) {
    entry->second->slices.clear();
  }
  view.tracks_left_out +=
      std::erase_if(view.tracks, [](const Track& track) { return track.slices.empty(); });
}

/// The beginning of `span` in which no more than `most` slices begin.
Span affordable_part(Span span, const TimelineView& view, std::size_t most) {
  std::vector<std::int64_t> begins;
  for (const Track& track : view.tracks) {
    for (const Slice& slice : track.slices) {
      if (span.holds(slice.span.begin)) {
        begins.push_back(slice.span.begin);
      }
    }
  }
  if (begins.size() > most) {
    const auto past = begins.begin() + static_cast<std::ptrdiff_t>(most);
    std::nth_element(begins.begin(), past, begins.end());
    span.end = *past;
  }
  return span;
}

/// What is never joined.
struct Spared {
  std::vector<Span> spans;        ///< With the kernels that are launched in them.
  std::set<std::int64_t> begins;  ///< Of single slices.

  [[nodiscard]] bool has(const Slice& slice) const {
    return begins.contains(slice.span.begin) || std::ranges::any_of(spans, [&slice](Span span) {
             return span.overlaps(slice.span) || span.holds(slice.launched());
           });
  }
};

/// So that a search has something to show of each of the view's kernels.
void spare_longest_runs(const TimelineView& view, Spared& spared) {
  std::map<std::string_view, const Slice*> longest;
  for (const KernelTotal& kernel : view.kernels) {
    longest[kernel.name] = nullptr;
  }
  const SliceKind counted_kind = view.shows_gpu ? SliceKind::kernel : SliceKind::submit;
  const auto entries = transformed(view.labels, [&](const SliceLabel& label) {
    return label.kind == counted_kind ? longest.find(label.kernel()) : longest.end();
  });
  for (const Track& track : view.tracks) {
    for (const Slice& slice : track.slices) {
      if (const auto entry = entries[slice.label];
          slice.count == 1 && entry != longest.end() &&
          (entry->second == nullptr || slice.span.length() > entry->second->span.length())) {
        entry->second = &slice;
      }
    }
  }
  for (const auto& [name, slice] : longest) {
    if (slice != nullptr) {
      spared.begins.insert(slice->span.begin);
    }
  }
}

void spare_longest_gaps(const GpuRow& gpu, Span span, Spared& spared) {
  constexpr std::size_t listed_gaps = 5;
  std::multimap<std::int64_t, std::int64_t> begins_by_length;
  for (const Slice& gap : gpu.gaps) {
    if (gap.count == 1 && span.holds((gap.span.begin + gap.span.end) / 2)) {
      begins_by_length.emplace(gap.span.length(), gap.span.begin);
    }
    if (begins_by_length.size() > listed_gaps) {
      begins_by_length.erase(begins_by_length.begin());
    }
  }
  for (const auto& [length, begin] : begins_by_length) {
    spared.begins.insert(begin);
  }
}

/// Joins the slices that are shorter than `grain` and begin in the same stretch of that length.
std::vector<Slice> joined_slices(const std::vector<Slice>& slices, std::int64_t grain,
                                 const Spared& spared) {
  std::vector<Slice> joined;
  bool is_open = false;
  std::int64_t longest = 0;
  for (const Slice& slice : slices) {
    const bool may_join = slice.span.length() < grain && !spared.has(slice);
    if (may_join && is_open && slice.span.begin - joined.back().span.begin < grain) {
      Slice& several = joined.back();
      several.idle_ns += slice.idle_ns + slice.span.begin - several.span.end;
      several.count += slice.count;
      several.ordinal = 0;
      several.span.end = slice.span.end;
      several.label = slice.span.length() > longest ? slice.label : several.label;
      longest = std::max(longest, slice.span.length());
    } else {
      joined.push_back(slice);
      is_open = may_join;
      longest = slice.span.length();
    }
  }
  return joined;
}

/// The GPUs' gaps have an allowance of their own.
std::size_t size_of(const TimelineView& view) {
  std::size_t slices = 0;
  std::size_t gaps = 0;
  for (const Track& track : view.tracks) {
    slices += track.slices.size();
  }
  for (const GpuRow& gpu : view.gpus) {
    gaps += gpu.gaps.size();
  }
  return std::max(slices, gaps);
}

void join_slices(TimelineView& view, const Spared& spared, std::size_t most) {
  Span whole = view.work;
  for (const Track& track : view.tracks) {
    whole = {std::min(whole.begin, track.slices.front().span.begin),
             std::max(whole.end, track.slices.back().span.end)};
  }
  // Work can be bunched in a small part of the run, so the grain starts well below an even share.
  constexpr std::int64_t head_start = 16;
  std::int64_t grain = view.work.length() / static_cast<std::int64_t>(most) / head_start + 1;
  for (; size_of(view) > most && grain / 2 <= whole.length(); grain *= 2) {
    for (Track& track : view.tracks) {
      track.slices = joined_slices(track.slices, grain, spared);
    }
    for (GpuRow& gpu : view.gpus) {
      gpu.gaps = joined_slices(gpu.gaps, grain, spared);
    }
  }
}

/// Joins neighbours, but not the spans of the moments.
void thin_mark(Mark& mark, const std::vector<Span>& moments, std::size_t most) {
  const std::size_t step = (mark.spans.size() - 1) / most + 1;
  const auto is_moment = [&moments](Span span) { return std::ranges::count(moments, span) > 0; };
  std::vector<Span> spans;
  for (std::size_t index = 0; index < mark.spans.size(); ++index) {
    if (index % step == 0 || is_moment(mark.spans[index]) || is_moment(spans.back())) {
      spans.push_back(mark.spans[index]);
    }
    spans.back().end = mark.spans[index].end;
  }
  mark.spans = std::move(spans);
}

void drop_unused_labels(TimelineView& view, std::size_t longest_label) {
  std::vector<SliceLabel> used;
  std::map<std::uint32_t, std::uint32_t> renumbered;
  for (Track& track : view.tracks) {
    for (Slice& slice : track.slices) {
      const auto [entry, is_new] = renumbered.try_emplace(slice.label, used.size());
      if (is_new) {
        const SliceLabel& label = view.labels[slice.label];
        used.push_back({label.kind, clipped(label.name, longest_label, "…"),
                        clipped(label.detail, longest_label, "…"),
                        clipped(label.launches, longest_label, "…")});
      }
      slice.label = entry->second;
    }
  }
  view.labels = std::move(used);
  for (KernelTotal& kernel : view.kernels) {
    kernel.name = clipped(kernel.name, longest_label, "…");
  }
}

}  // namespace

void reduce_to_overview(WorkloadViews& views, std::size_t most_slices) {
  constexpr std::size_t slices_for_a_marked_span = 10;
  constexpr std::size_t slices_for_a_kernel = 10;
  // Names stay whole unless the page is short of room.
  const std::size_t longest_label = std::max<std::size_t>(300, most_slices);
  for (std::size_t index = 0; index < views.timelines.size(); ++index) {
    TimelineView& view = views.timelines[index];
    const std::size_t most_rows = std::min(overview_tracks, most_slices / 2 + 1);
    const Span opening =
        views.moments.empty() ? view.work : views.moments.front().spans[index].value_or(view.work);
    drop_tracks(view, opening, most_rows);
    view.tracks_left_out += cut_to(view.gpus, most_rows);
    cut_to(view.kernels, most_slices / slices_for_a_kernel);
    std::vector<Span> moments;
    Spared spared;
    // Each moment has half as many as the one before it.
    std::size_t share = most_slices / 4;
    for (const Moment& moment : views.moments) {
      if (const std::optional<Span>& span = moment.spans[index]) {
        moments.push_back(*span);
        spared.spans.push_back(affordable_part(*span, view, share));
        share /= 2;
      }
    }
    spare_longest_runs(view, spared);
    for (const GpuRow& gpu : view.gpus) {
      spare_longest_gaps(gpu, gpu.work, spared);
      for (const Span& moment : moments) {
        spare_longest_gaps(gpu, moment, spared);
      }
    }
    join_slices(view, spared, most_slices);
    for (Mark& mark : view.marks) {
      thin_mark(mark, moments, most_slices / slices_for_a_marked_span + 1);
    }
    drop_unused_labels(view, longest_label);
  }
}

}  // namespace cuperturb
