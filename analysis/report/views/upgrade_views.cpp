#include <algorithm>

#include "analysis/report/views/views.hpp"

namespace cuperturb {
namespace {

constexpr const char* before_name = "before";

WorkloadViews& views_named(Views& views, const std::string& workload) {
  const auto known = std::ranges::find(views.workloads, workload, &WorkloadViews::workload);
  return known != views.workloads.end() ? *known
                                        : views.workloads.emplace_back(WorkloadViews{workload});
}

/// Moments are found in each result by itself, and are the same where their titles are.
void add_moments(WorkloadViews& both, const WorkloadViews& side) {
  const std::size_t first = both.timelines.size();
  for (const Moment& moment : side.moments) {
    auto same = std::ranges::find_if(both.moments, [&](const Moment& known) {
      return known.title == moment.title && known.spans.size() <= first;
    });
    if (same == both.moments.end()) {
      same = both.moments.insert(same, {.title = moment.title, .is_step = moment.is_step});
    }
    same->spans.resize(first);
    append(same->spans, moment.spans);
  }
}

/// An upgrade is judged on what was recorded.
WorkloadViews without_rebuilt(WorkloadViews views) {
  if (!views.timelines.empty() && views.timelines.front().is_rebuilt) {
    views.timelines.erase(views.timelines.begin());
    for (Moment& moment : views.moments) {
      moment.spans.erase(moment.spans.begin());
    }
  }
  return views;
}

void add_side(WorkloadViews& both, const WorkloadViews& side, const std::string& name) {
  const bool is_after = name != before_name;
  const std::string prefix = name + ": ";
  add_moments(both, side);
  for (const TimelineView& timeline : side.timelines) {
    TimelineView& added = both.timelines.emplace_back(timeline);
    added.title.insert(0, prefix);
    added.is_judged = is_after;
  }
  for (Moment& moment : both.moments) {
    moment.spans.resize(both.timelines.size());
  }
  for (const AffinityRow& row : side.affinity) {
    both.affinity.emplace_back(row).arm.insert(0, prefix);
  }
}

std::string start_of(const Report& report) {
  if (report.suite) {
    for (const WorkloadSummary& workload : report.suite->workloads) {
      if (workload.experiment) {
        return workload.experiment->started;
      }
    }
  }
  return report.experiment ? report.experiment->started : "";
}

void add_side(Views& views, const std::filesystem::path& result, AnalysisOptions options,
              const std::string& name, const std::string& driver = installed_driver_name) {
  options.driver = driver;
  options.policy.reset();
  try {
    const Report side = analyze(result, options);
    (name == before_name ? views.before_started : views.after_started) = start_of(side);
    if (side.views) {
      for (const WorkloadViews& workload : side.views->workloads) {
        add_side(views_named(views, workload.workload), without_rebuilt(workload), name);
      }
    }
  } catch (const InputError&) {
    // The comparison has reported what it could not read. The rest is drawn without this side.
  }
}

void add_change(WorkloadViews& views, const Change& change) {
  const std::string after_name = change.driver.empty() ? "after" : change.driver;
  const bool is_programs = change.question == Question::program;
  if (change.evidence && !change.before_samples.empty() && !change.after_samples.empty() &&
      (change.status == Status::found || (is_programs && change.subject == program_time_metric))) {
    const std::string arm = change.profiler.empty() ? "" : ": " + change.profiler;
    views.samples.push_back({before_name + arm, after_name + arm, *change.evidence,
                             change.before_samples, change.after_samples, false});
    views.samples.back().evidence.metric = change.subject;
  }
  // The first timeline of AFTER is of a run without a profiler.
  const auto after = std::ranges::find_if(views.timelines, [&](const TimelineView& timeline) {
    return timeline.title.starts_with(after_name + ": ");
  });
  if (is_programs && change.is_harmful() && after != views.timelines.end()) {
    if (!after->marks.empty() && !after->marks.back().is_cause &&
        after->marks.back().kind == change.kind) {
      after->marks.back().summary += " " + change.summary;
    } else {
      after->marks.push_back({change.kind, change.summary, false, false, {after->work}});
    }
  }
}

}  // namespace

std::shared_ptr<const Views> views_across(const std::filesystem::path& before,
                                          const std::filesystem::path& after, const Report& report,
                                          const AnalysisOptions& options) {
  if (options.views == ViewDetail::none || !report.upgrade || report.upgrade->fleet) {
    return nullptr;
  }
  const auto views = std::make_shared<Views>(Views{{}, report.upgrade->threshold_percent});
  add_side(*views, before, options, before_name);
  const std::vector<TriedDriver>& drivers = report.upgrade->drivers;
  for (std::size_t index = 1; index < drivers.size(); ++index) {
    add_side(*views, after, options, drivers[index].name, drivers[index].name);
  }
  if (drivers.empty()) {
    add_side(*views, after, options, "after");
  }
  for (const Change& change : report.upgrade->changes) {
    add_change(views_named(*views, change.workload), change);
  }
  for (const Curve& curve : report.upgrade->curves) {
    views_named(*views, curve.workload).curves.push_back(curve_across(curve));
  }
  return views;
}

}  // namespace cuperturb
