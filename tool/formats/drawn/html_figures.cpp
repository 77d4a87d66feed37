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

std::string workload_figures(const WorkloadViews& views, double threshold_percent, int level,
                             std::size_t most) {
  return titled_figure(level, "Timelines", timelines_html(views)) +
         titled_figure(level, "Every run", samples_html(views.samples, threshold_percent, most)) +
         titled_figure(level, "Allowed CPUs", affinity_html(views.affinity, most));
}

std::string folded_workload(const WorkloadViews& views, const std::string& figures, bool is_open) {
  std::set<std::string> kinds;
  for (const TimelineView& view : views.timelines) {
    for (const Mark& mark : view.marks) {
      kinds.insert(xml_text(mark.kind));
    }
  }
  if (figures.empty()) {
    return "";
  }
  return fmt::format(
      "<details class=\"workload\"{}><summary><h3>{}</h3> <span class=\"note\">{}</span>"
      "</summary>\n{}</details>\n",
      is_open ? " open" : "", xml_text(views.workload), fmt::join(kinds, ", "), figures);
}

bool has_a_finding(const WorkloadViews& views) {
  return std::ranges::any_of(views.timelines, [](const TimelineView& view) {
    return view.is_judged && !view.marks.empty();
  });
}

std::string all_figures(const Views& views, std::size_t most) {
  const bool is_one = views.workloads.size() == 1;
  const std::size_t shown = std::min(views.workloads.size(), most);
  const auto unfolded = std::ranges::find_if(views.workloads, has_a_finding);
  std::string workloads;
  std::string curves;
  for (std::size_t index = 0; index < shown; ++index) {
    const WorkloadViews& workload = views.workloads[index];
    const std::string figures =
        workload_figures(workload, views.threshold_percent, is_one ? 2 : 4, most);
    workloads += is_one
                     ? figures
                     : folded_workload(workload, figures, &workload == std::to_address(unfolded));
    for (const MemoryCurve& curve : workload.curves) {
      curves += curve_html(curve);
    }
  }
  workloads += left_out_html(views.workloads.size() - shown, "workload");
  return (is_one ? workloads : titled_figure(2, "Each workload", workloads)) +
         titled_figure(2, "Memory curves",
                       curves.empty() ? "" : "<div class=\"curves\">" + curves + "</div>");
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
        bytes += label.name.size() + label.detail.size();
      }
    }
  }
  return bytes;
}

}  // namespace

std::string figures_html(Views views, std::size_t most_bytes) {
  for (std::size_t most = overview_slices; most > 0; most /= 2) {
    for (WorkloadViews& workload : views.workloads) {
      reduce_to_overview(workload, most);
    }
    if (least_bytes_for(views) > most_bytes && most > 1) {
      continue;
    }
    if (std::string html = all_figures(views, most); html.size() <= most_bytes) {
      return html;
    }
  }
  return left_out_html(views.workloads.size(), "workload");
}

std::string fleet_html(const FleetSummary& fleet, std::size_t most) {
  int most_nodes = 1;
  for (const GpuModelSummary& model : fleet.models) {
    most_nodes = std::max(most_nodes, model.nodes);
  }
  std::string rows;
  const std::size_t shown = std::min(fleet.models.size(), most);
  for (std::size_t index = 0; index < shown; ++index) {
    const GpuModelSummary& model = fleet.models[index];
    const auto bar = [most_nodes](const char* style, int nodes) {
      return fmt::format(R"(<rect class="{}" y="2" height="14" width="{:.2f}%"/>)", style,
                         100.0 * nodes / most_nodes);
    };
    rows += fmt::format(
        "<tr><td>{}</td><td class=\"plot\"><svg height=\"18\" aria-hidden=\"true\">{}{}</svg></td>"
        "<td class=\"number\">{} of {} fail</td></tr>\n",
        xml_text(model.gpu), bar("nodes", model.nodes),
        model.failing > 0 ? bar("failing", model.failing) : "", model.failing, model.nodes);
  }
  return "<div class=\"wide\"><table class=\"plots\">" + rows + "</table></div>\n" +
         left_out_html(fleet.models.size() - shown, "model");
}

}  // namespace cuperturb::drawn
