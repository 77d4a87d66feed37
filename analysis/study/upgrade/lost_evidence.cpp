#include "analysis/study/upgrade/lost_evidence.hpp"

#include <fmt/format.h>

#include "analysis/study/upgrade/workload_pairing.hpp"

namespace cuperturb {
namespace {

using Side = std::vector<const WorkloadResult*>;

constexpr const char* metric_advice =
    "Check the metric's pattern against the stdout file of a run. Its numbers must be above zero.";

bool is_printed(const Series& series) {
  return series.measure == Measure::printed_cost || series.measure == Measure::printed_rate;
}

struct LackingFigures {
  std::set<std::string> names;
  bool has_a_metric = false;
  std::size_t replaced = 0;  ///< Kernels and calls whose loss is no lack of evidence.
};

/// Libraries pick other kernels and calls from one version to the next, so only the loss of all of
/// them means that evidence is missing. Launches that block have no cost of their own.
LackingFigures figures_lacking_in(const Side& side, const WorkloadResult& other) {
  LackingFigures lacking;
  for (const Series& series : other.series) {
    const Measure measure = series.measure;
    const auto has_it = [&](const WorkloadResult* each) {
      return series_like(each->series, measure, series.name) != nullptr;
    };
    const auto has_its_kind = [measure](const WorkloadResult* each) {
      return std::ranges::count(each->series, measure, &Series::measure) > 0;
    };
    if (measure == Measure::launch_cost || std::ranges::any_of(side, has_it)) {
      continue;
    }
    const bool is_replaceable =
        measure == Measure::kernel || measure == Measure::call || measure == Measure::setup_call;
    const bool is_kind_left = std::ranges::any_of(side, has_its_kind);
    // A bundled workload uses no library, so the calls that it repeats are always the same.
    if (is_replaceable && is_kind_left && (measure != Measure::call || !other.command.empty())) {
      ++lacking.replaced;
    } else if (measure == Measure::curve_point || (is_replaceable && !is_kind_left)) {
      lacking.names.insert(traits_of(measure).label);
    } else {
      lacking.names.insert(series.name.empty() ? traits_of(measure).label : series.name);
      lacking.has_a_metric |= is_printed(series);
    }
  }
  return lacking;
}

Change& add_lack(Pairing& pairing, const std::string& workload, const std::string& subject,
                 const std::string& what) {
  Change& gap = pairing.gaps.emplace_back(
      gap_of(FindingKind::missing, Status::inconclusive, subject, "Cannot tell: " + what + "."));
  gap.workload = workload;
  return gap;
}

/// Whether some visit has the profiler's verdicts, and the ratios that tell if a cost has grown.
/// Runs that hang or crash leave no ratios.
bool has_checks(const Side& side, const std::string& name, bool with_ratios) {
  return std::ranges::any_of(side, [&](const WorkloadResult* each) {
    const ProfilerResult* profiler = item_named(each->profilers, name);
    return profiler != nullptr && !profiler->verdicts.empty() &&
           (!with_ratios || !profiler->ratios.empty() || never_ends(*profiler));
  });
}

bool has_ratios(const Side& side, const std::string& name) {
  return std::ranges::any_of(side, [&name](const WorkloadResult* each) {
    const ProfilerResult* profiler = item_named(each->profilers, name);
    return profiler != nullptr && !profiler->ratios.empty();
  });
}

bool has_metric(const SmallResult& result, const std::string& name) {
  return std::ranges::any_of(result.workloads, [&name](const WorkloadResult& workload) {
    return std::ranges::any_of(workload.series, [&name](const Series& series) {
      return is_printed(series) && series.name == name;
    });
  });
}

}  // namespace

void note_one_sided_figures(Pairing& pairing, const Side& visits, const WorkloadResult& after) {
  const auto note = [&](const LackingFigures& lacking, const char* sides) {
    if (!lacking.names.empty()) {
      add_lack(pairing, after.name, "figures",
               fmt::format("{}: {}", sides, fmt::join(lacking.names, ", ")))
          .advice = lacking.has_a_metric ? metric_advice : "";
    }
  };
  const LackingFigures lost = figures_lacking_in({&after}, *visits.back());
  note(lost, "AFTER lacks figures that BEFORE has");
  note(figures_lacking_in(visits, after), "BEFORE lacks figures that AFTER has");
  if (lost.replaced > 0) {
    pairing.warnings.push_back(fmt::format(
        "{}: AFTER lacks {} of BEFORE's kernels and calls; what took their place shows only in "
        "the totals.",
        after.name, lost.replaced));
  }
}

void note_one_sided_checks(Pairing& pairing, const Side& visits, const WorkloadResult& after,
                           const std::vector<std::string>& profilers) {
  const Side later{&after};
  for (const std::string& name : profilers) {
    const bool with_ratios = has_ratios(visits, name) || has_ratios(later, name);
    const bool after_has = has_checks(later, name, with_ratios);
    if (!after_has || !has_checks(visits, name, with_ratios)) {
      Change& gap = add_lack(
          pairing, after.name, "checks",
          fmt::format("{} lacks results under this profiler", after_has ? "BEFORE" : "AFTER"));
      gap.question = Question::interference;
      gap.profiler = name;
    }
  }
}

void note_unmatched_metrics(Pairing& pairing, const SmallResult& before, const SmallResult& after) {
  std::set<std::string> names = before.metrics;
  names.insert(after.metrics.begin(), after.metrics.end());
  for (const std::string& name : names) {
    if (!has_metric(before, name) && !has_metric(after, name)) {
      add_lack(pairing, "", name, "neither side has figures for the metric " + name).advice =
          metric_advice;
    }
  }
}

}  // namespace cuperturb
