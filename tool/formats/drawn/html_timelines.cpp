// The frame and the data of the timelines, which timelines.js draws.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/report/views/brief_names.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/drawn/json_text.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

constexpr const char* timelines_frame = R"(<figure class="timelines">
<script type="application/json">{{"names":{},"timelines":{},"moments":{}}}</script>
<p class="note without-script">The timelines that can be zoomed need JavaScript.</p>
</figure>
)";

template <typename Item, typename Write>
std::string json_list(const std::vector<Item>& items, Write write) {
  std::string text;
  for (const Item& item : items) {
    text += (text.empty() ? "" : ",") + write(item);
  }
  return "[" + text + "]";
}

std::string span_json(const std::optional<Span>& span) {
  return span ? fmt::format("[{},{}]", span->begin, span->end) : "null";
}

/// Kernels' names are long, and every run has the same. So they are listed once, and given by
/// number.
class KernelNames {
 public:
  explicit KernelNames(const std::vector<TimelineView>& timelines) {
    constexpr std::size_t width = 56;
    std::set<std::string> names;
    for (const TimelineView& view : timelines) {
      for (const SliceLabel& label : view.labels) {
        names.insert(label.kernel());
      }
      for (const KernelTotal& total : view.kernels) {
        names.insert(total.name);
      }
    }
    names.erase("");
    const std::map<std::string, std::string> briefs = brief_names(names, width);
    sorted_.assign(briefs.begin(), briefs.end());
  }

  [[nodiscard]] std::string number_json(const std::string& name) const {
    const auto entry = std::ranges::lower_bound(sorted_, name, {}, &Entry::first);
    return name.empty() ? "null" : std::to_string(entry - sorted_.begin());
  }

  /// Each is [whole, brief].
  [[nodiscard]] std::string json() const {
    return json_list(sorted_, [](const Entry& entry) {
      return fmt::format("[{},{}]", json_string(entry.first), json_string(entry.second));
    });
  }

 private:
  using Entry = std::pair<std::string, std::string>;
  std::vector<Entry> sorted_;
};

std::string label_json(const SliceLabel& label, const KernelNames& names) {
  return fmt::format(R"(["{}",{},{},{}])", name_of(label.kind),
                     json_string(label.kind == SliceKind::kernel ? "" : label.name),
                     json_string(label.detail), names.number_json(label.kernel()));
}

/// A slice is [time before it, length, label]. Several add [count, time between them], and a kernel
/// or its launch adds [1, ordinal, time queued].
std::string slices_json(const std::vector<Slice>& slices) {
  std::int64_t time = 0;
  return json_list(slices, [&time](const Slice& slice) {
    const std::int64_t before = slice.span.begin - std::exchange(time, slice.span.end);
    return fmt::format("[{},{},{}{}]", before, slice.span.length(), slice.label,
                       slice.count > 1     ? fmt::format(",{},{}", slice.count, slice.idle_ns)
                       : slice.ordinal > 0 ? fmt::format(",1,{},{}", slice.ordinal, slice.queued_ns)
                                           : "");
  });
}

std::string track_json(const Track& track) {
  return fmt::format(R"({{"process":{},"name":{},"row":{},"slices":{}}})",
                     json_string(track.process), json_string(track.name), track.row,
                     slices_json(track.slices));
}

std::string gpu_json(const GpuRow& gpu) {
  return fmt::format(R"({{"process":{},"name":{},"work":{},"gaps":{}}})", json_string(gpu.process),
                     json_string(gpu.name), span_json(gpu.work), slices_json(gpu.gaps));
}

std::string mark_json(const Mark& mark) {
  return fmt::format(R"({{"kind":{},"summary":{},"isCause":{},"isLocated":{},"spans":{}}})",
                     json_string(mark.kind), json_string(mark.summary), mark.is_cause,
                     mark.is_located, json_list(mark.spans, span_json));
}

std::string timeline_json(const TimelineView& view, const KernelNames& names) {
  std::string note = view.note;
  if (view.tracks_left_out > 0) {
    note += fmt::format(" Left out: {} with little in them; --format perfetto has all.",
                        counted(view.tracks_left_out, "row"));
  }
  const auto label = [&names](const SliceLabel& each) { return label_json(each, names); };
  const auto total = [&names](const KernelTotal& each) {
    return fmt::format("[{},{},{}]", names.number_json(each.name), each.count, each.ns);
  };
  return fmt::format(
      R"({{"title":{},"profiler":{},"note":{},"isJudged":{},"showsGpu":{},"missingKernels":{},)"
      R"("work":{},"labels":{},"kernels":{},"gpus":{},"tracks":{},"marks":{}}})",
      json_string(view.title), json_string(view.profiler), json_string(note), view.is_judged,
      view.shows_gpu, view.missing_kernels, span_json(view.work), json_list(view.labels, label),
      json_list(view.kernels, total), json_list(view.gpus, gpu_json),
      json_list(view.tracks, track_json), json_list(view.marks, mark_json));
}

std::string moment_json(const Moment& moment) {
  return fmt::format(R"({{"title":{},"isStep":{},"spans":{}}})", json_string(moment.title),
                     moment.is_step, json_list(moment.spans, span_json));
}

std::string lanes_html(const std::string& title, const std::vector<Lane>& lanes, double length) {
  constexpr std::size_t lane_height = 16;
  std::string bars;
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    for (const Lane::Stretch& stretch : lanes[index].stretches) {
      bars += fmt::format(R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" y="{}" height="12"/>)",
                          stretch.is_copy ? "wait" : "kernel",
                          100 * static_cast<double>(stretch.begin_ns) / length,
                          100 * static_cast<double>(stretch.end_ns - stretch.begin_ns) / length,
                          index * lane_height + 1);
    }
  }
  return fmt::format(
      R"(<div><b>{0}</b><svg role="img" aria-label="{0}" height="{1}">{2}</svg></div>)",
      xml_text(title), lanes.size() * lane_height, bars);
}

}  // namespace

std::string timelines_html(const WorkloadViews& views) {
  if (views.timelines.empty()) {
    return "";
  }
  const KernelNames names(views.timelines);
  const auto timeline = [&names](const TimelineView& view) { return timeline_json(view, names); };
  return fmt::format(timelines_frame, names.json(), json_list(views.timelines, timeline),
                     json_list(views.moments, moment_json));
}

std::string picture_html(const outline::Picture& picture) {
  double length = 1;
  for (const std::vector<Lane>* lanes : {&picture.burst.reference, &picture.burst.profiled}) {
    for (const Lane& lane : *lanes) {
      for (const Lane::Stretch& stretch : lane.stretches) {
        length = std::max(length, static_cast<double>(stretch.end_ns));
      }
    }
  }
  return fmt::format(
      "<figure class=\"without-script\"><div class=\"panes\">{}{}</div><figcaption>A row for each "
      "stream, {} wide. Kernels are filled, copies hollow.</figcaption></figure>\n",
      lanes_html(picture.reference_title, picture.burst.reference, length),
      lanes_html(picture.profiled_title, picture.burst.profiled, length), duration_text(length));
}

}  // namespace cuperturb::drawn
