// Puts the figures of all workloads in order, and makes them coarser until they fit.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/report/views/views.hpp"
#include "tool/formats/drawn/html_parts.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::drawn {
namespace {

std::string titled_figure(int level, const char* title, const std::string& figure) {
  return figure.empty()
             ? ""
             : fmt::format("<section><h{0}>{1}</h{0}>\n{2}</section>\n", level, title, figure);
}

/// Those of a workload but for its timelines.
std::string plots_html(const WorkloadViews& views, double threshold_percent, int level,
                       std::size_t most) {
  return titled_figure(level, "Every run", samples_html(views.samples, threshold_percent, most)) +
         titled_figure(level, "Allowed CPUs", affinity_html(views.affinity, most));
}

std::string folded_workload(const WorkloadViews& views, const std::string& content, bool is_open) {
  std::set<std::string> kinds;
  for (const TimelineView& view : views.timelines) {
    for (const Mark& mark : view.marks) {
      kinds.insert(xml_text(mark.kind));
    }
  }
  if (content.empty()) {
    return "";
  }
  return fmt::format(
      "<details class=\"workload\"{}><summary><h3>{}</h3> <span class=\"note\">{}</span>"
      "</summary>\n{}</details>\n",
      is_open ? " open" : "", xml_text(views.workload), fmt::join(kinds, ", "), content);
}

/// What the cells of a suite's table link to.
std::string workload_evidence(const Report& report, std::size_t workload, std::size_t most) {
  std::string html;
  if (report.suite && workload < report.suite->workloads.size()) {
    for (const outline::Section& section : outline::workload_sections(report, workload)) {
      html += section_html(section, 4, most);
    }
  }
  return html;
}

/// A suite has evidence on each of its workloads, drawn or not. They come first, in its order.
Views views_to_draw(const Report& report) {
  Views views = report.views ? *report.views : Views{};
  for (std::size_t index = 0; report.suite && index < report.suite->workloads.size(); ++index) {
    const std::string& name = report.suite->workloads[index].name;
    const auto place = views.workloads.begin() + static_cast<std::ptrdiff_t>(index);
    const auto own =
        std::ranges::find(place, views.workloads.end(), name, &WorkloadViews::workload);
    if (own == views.workloads.end()) {
      views.workloads.insert(place, {name});
    } else {
      std::rotate(place, own, std::next(own));
    }
  }
  return views;
}

bool has_a_finding(const WorkloadViews& views) {
  return std::ranges::any_of(views.timelines, [](const TimelineView& view) {
    return view.is_judged && !view.marks.empty();
  });
}

PageFigures all_figures(const Report& report, const Views& views, std::size_t most) {
  const bool is_one = views.workloads.size() == 1 && !report.suite;
  const int level = is_one ? 2 : 4;
  const std::size_t shown = std::min(views.workloads.size(), most);
  const auto unfolded = std::ranges::find_if(views.workloads, has_a_finding);
  PageFigures figures;
  std::string workloads;
  std::string curves;
  for (std::size_t index = 0; index < shown; ++index) {
    const WorkloadViews& workload = views.workloads[index];
    std::string content = workload_evidence(report, index, most);
    if (opens_on_timelines(report)) {
      figures.opening = timelines_html(workload);
    } else {
      content += titled_figure(level, "Timelines", timelines_html(workload));
    }
    content += plots_html(workload, views.threshold_percent, level, most);
    workloads += is_one
                     ? content
                     : folded_workload(workload, content, &workload == std::to_address(unfolded));
    for (const MemoryCurve& curve : workload.curves) {
      curves += curve_html(curve);
    }
  }
  workloads += left_out_html(views.workloads.size() - shown, "workload");
  figures.rest = (is_one ? workloads : titled_figure(2, "Each workload", workloads)) +
                 titled_figure(2, "Memory curves",
                               curves.empty() ? "" : "<div class=\"curves\">" + curves + "</div>");
  return figures;
}

/// Far quicker to know than the size itself.
std::size_t least_bytes_for(const Views& views) {
  constexpr std::size_t shortest_slice = std::string_view("[0,0,0],").size();
  std::size_t bytes = 0;
  for (const WorkloadViews& workload : views.workloads) {
    for (const TimelineView& view : workload.timelines) {
      for (const Track& track : view.tracks) {
        bytes += shortest_slice * track.slices.size();
      }
      for (const SliceLabel& label : view.labels) {
        bytes += label.detail.size() + (label.kind == SliceKind::kernel ? 0 : label.name.size());
      }
    }
  }
  return bytes;
}

}  // namespace

bool opens_on_timelines(const Report& report) {
  return !report.suite && !report.upgrade && report.views && report.views->workloads.size() == 1 &&
         !report.views->workloads.front().timelines.empty();
}

PageFigures figures_html(const Report& report, std::size_t most_bytes) {
  Views views = views_to_draw(report);
  for (std::size_t most = overview_slices; most > 0; most /= 2) {
    for (WorkloadViews& workload : views.workloads) {
      reduce_to_overview(workload, most);
    }
    if (least_bytes_for(views) > most_bytes && most > 1) {
      continue;
    }
    if (PageFigures figures = all_figures(report, views, most);
        figures.opening.size() + figures.rest.size() <= most_bytes) {
      return figures;
    }
  }
  return {"", left_out_html(views.workloads.size(), "workload")};
}

}  // namespace cuperturb::drawn
