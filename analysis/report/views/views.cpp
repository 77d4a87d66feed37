#include "analysis/report/views/views.hpp"

#include "analysis/model/append.hpp"

namespace cuperturb {

std::shared_ptr<const Views> views_of_traces(std::vector<TracedRun> traces, const Report& report,
                                             ViewDetail detail) {
  if (detail == ViewDetail::none || traces.empty()) {
    return nullptr;
  }
  TracedRun& last = traces.back();
  last.is_judged = true;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::found) {
      last.findings.push_back(&finding);
    }
  }
  for (const Cause& cause : report.causes) {
    last.causes.push_back(&cause);
  }
  const auto views = std::make_shared<Views>();
  add_timelines(views->workloads.emplace_back(), traces, detail);
  for (const TracedRun& trace : traces) {
    if (trace.processes.empty()) {
      views->untimed_traces.push_back(trace.title);
    }
  }
  return views;
}

std::shared_ptr<const Views> joined_views(const std::vector<std::shared_ptr<const Views>>& parts) {
  std::shared_ptr<Views> whole;
  for (const std::shared_ptr<const Views>& part : parts) {
    if (part) {
      whole = whole ? whole : std::make_shared<Views>(Views{{}, part->threshold_percent});
      append(whole->workloads, part->workloads);
    }
  }
  return whole;
}

}  // namespace cuperturb
