#include "analysis/study/traces/trace_views.hpp"

#include "analysis/report/views/views.hpp"
#include "analysis/study/traces/kernel_tally.hpp"

namespace cuperturb {
namespace {

TracedRun run_to_draw(std::string title, const Trace& trace, const Likeness& likeness) {
  TracedRun run{std::move(title), traced_processes(trace.source())};
  for (TracedProcess& drawn : run.processes) {
    const auto process = std::ranges::find(trace.processes(), drawn.host,
                                           [](auto& linked) { return &linked.timeline; });
    if (process == trace.processes().end() || !process->has_bursts) {
      // Calls that are not on the GPU's clock would be drawn in the wrong place.
      drawn.host = nullptr;
      continue;
    }
    drawn.find_traced_bursts = [&linked = *process, likeness] {
      std::vector<Burst> bursts;
      for_each_burst(linked.timeline, linked.links, likeness.signer_for(linked.timeline),
                     FirstUses::marked, [&bursts](const Burst& burst) { bursts.push_back(burst); });
      return bursts;
    };
  }
  std::erase_if(run.processes, [](const TracedProcess& drawn) { return drawn.gpu == nullptr; });
  return run;
}

}  // namespace

std::string view_title(const std::string& path) {
  const std::filesystem::path whole(path);
  return (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

std::shared_ptr<const Views> views_of_trace(const Trace& trace, const Report& report,
                                            ViewDetail detail) {
  return views_of_traces({run_to_draw(view_title(trace.path()), trace, {})}, report, detail);
}

std::shared_ptr<const Views> views_of_pair(const Trace& before, const Trace& after,
                                           const Report& report, ViewDetail detail) {
  const Likeness likeness = likeness_of(before, after);
  return views_of_traces({run_to_draw("before: " + view_title(before.path()), before, likeness),
                          run_to_draw("after: " + view_title(after.path()), after, likeness)},
                         report, detail);
}

}  // namespace cuperturb
