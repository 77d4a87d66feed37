// Brings timelines down to a size that a page can hold.
#include <algorithm>

#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t longest_label = 300;

std::int64_t busy_time_of(const Track& track) {
  std::int64_t sum = 0;
  for (const Slice& slice : track.slices) {
    sum += slice.span.length() - slice.idle_ns;
  }
  return sum;
}

/// The least busy go.
void drop_tracks(TimelineView& view, std::size_t most) {
  if (view.tracks.size() <= most) {
    return;
  }
  // The n-th busiest stream ranks with the n-th busiest thread, so neither crowds the other out.
  std::map<bool, std::multimap<std::int64_t, Track*, std::greater<>>> by_side;
  for (Track& track : view.tracks) {
    const SliceKind kind = view.labels[track.slices.front().label].kind;
    by_side[kind == SliceKind::kernel || kind == SliceKind::copy].emplace(busy_time_of(track),
                                                                          &track);
  }
  std::multimap<std::size_t, Track*> ranked;
  for (const auto& [is_stream, tracks] : by_side) {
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
      if (span.begin <= slice.span.begin && slice.span.begin < span.end) {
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

/// Joins the slices that are shorter than `grain` and begin in the same stretch of that length.
std::vector<Slice> joined_slices(const std::vector<Slice>& slices, std::int64_t grain,
                                 const std::vector<Span>& kept) {
  std::vector<Slice> joined;
  bool is_open = false;
  std::int64_t longest = 0;
  for (const Slice& slice : slices) {
    const bool may_join =
        slice.span.length() < grain && std::ranges::none_of(kept, [&slice](const Span& span) {
          return span.begin <= slice.span.begin && slice.span.begin < span.end;
        });
    if (may_join && is_open && slice.span.begin - joined.back().span.begin < grain) {
      Slice& several = joined.back();
      several.idle_ns += slice.idle_ns + slice.span.begin - several.span.end;
      several.count += slice.count;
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

void join_slices(TimelineView& view, const std::vector<Span>& kept, std::size_t most) {
  std::size_t count = 0;
  Span whole;
  for (const Track& track : view.tracks) {
    count += track.slices.size();
    whole = {std::min(whole.begin, track.slices.front().span.begin),
             std::max(whole.end, track.slices.back().span.end)};
  }
  // Work can be bunched in a small part of the run, so the grain starts well below an even share.
  constexpr std::int64_t head_start = 16;
  std::int64_t grain = view.work.length() / static_cast<std::int64_t>(most) / head_start + 1;
  for (; count > most && grain / 2 <= whole.length(); grain *= 2) {
    count = 0;
    for (Track& track : view.tracks) {
      track.slices = joined_slices(track.slices, grain, kept);
      count += track.slices.size();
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

void drop_unused_labels(TimelineView& view) {
  std::vector<SliceLabel> used;
  std::map<std::uint32_t, std::uint32_t> renumbered;
  for (Track& track : view.tracks) {
    for (Slice& slice : track.slices) {
      const auto [entry, is_new] = renumbered.try_emplace(slice.label, used.size());
      if (is_new) {
        const SliceLabel& label = view.labels[slice.label];
        used.push_back({label.kind, clipped(label.name, longest_label, "…"),
                        clipped(label.detail, longest_label, "…")});
      }
      slice.label = entry->second;
    }
  }
  view.labels = std::move(used);
}

}  // namespace

void reduce_to_overview(WorkloadViews& views, std::size_t most_slices) {
  constexpr std::size_t slices_for_a_marked_span = 10;
  for (std::size_t index = 0; index < views.timelines.size(); ++index) {
    TimelineView& view = views.timelines[index];
    drop_tracks(view, std::min(overview_tracks, most_slices / 2 + 1));
    std::vector<Span> moments;
    std::vector<Span> kept;
    // Each moment has half as many as the one before it.
    std::size_t share = most_slices / 4;
    for (const Moment& moment : views.moments) {
      if (const std::optional<Span>& span = moment.spans[index]) {
        moments.push_back(*span);
        kept.push_back(affordable_part(*span, view, share));
        share /= 2;
      }
    }
    join_slices(view, kept, most_slices);
    for (Mark& mark : view.marks) {
      thin_mark(mark, moments, most_slices / slices_for_a_marked_span + 1);
    }
    drop_unused_labels(view);
  }
}

}  // namespace cuperturb
