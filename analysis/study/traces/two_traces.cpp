#include <algorithm>
#include <array>
#include <future>

#include "analysis/checks/check.hpp"
#include "analysis/checks/match/burst_match.hpp"
#include "analysis/measure/profile.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"
#include "analysis/study/breakdown.hpp"
#include "analysis/study/traces/traces.hpp"

namespace cuperturb {
namespace {

/// Both at the finest resolution that both bear.
std::array<Sample, 2> measure_both(const Profile& before, const Profile& after, Naming naming) {
  const auto measure_at = [&](Resolution resolution) {
    auto coming = std::async([&] { return measure_profile(after, naming, resolution); });
    return std::array{measure_profile(before, naming, resolution), coming.get()};
  };
  const Resolution finest = std::max(resolution_of(before), resolution_of(after));
  std::array<Sample, 2> samples = measure_at(finest);
  const double timed = std::min(samples[0].traced->timed_share, samples[1].traced->timed_share);
  return finest == Resolution::calls && timed < thresholds.least_in_bursts
             ? measure_at(Resolution::gpu_times)
             : samples;
}

std::vector<BreakdownRow> kernel_rows(const Comparison& comparison, Naming naming) {
  std::vector<std::pair<const KernelTimes*, const KernelTimes*>> common;
  for (const auto& [signature, kernel] : comparison.before().kernels) {
    if (const auto same = comparison.after().kernels.find(signature);
        same != comparison.after().kernels.end() && kernel.is_kernel) {
      common.emplace_back(&kernel, &same->second);
    }
  }
  std::ranges::stable_sort(common, std::greater<>{},
                           [](auto& both) { return both.first->on_gpu.ns; });
  common.resize(std::min(common.size(), most_rows_in_a_scope));
  std::vector<BreakdownRow> rows;
  for (const auto& [before, after] : common) {
    BreakdownRow& row = rows.emplace_back(BreakdownRow{
        Scope::kernel,
        naming.whole_names ? before->place.kernel : bare_kernel_name(before->place.kernel),
        naming.amounts ? before->place.shape : "", before->on_gpu.count});
    for (const auto& [metric, part] : {std::pair(gpu_metric, &KernelTimes::on_gpu),
                                       std::pair(call_metric, &KernelTimes::calls)}) {
      const Paired means{(before->*part).mean_ns(), (after->*part).mean_ns()};
      if (const Decision decision = comparison.decide({&means, 1}); decision.rounds > 0) {
        row.measurements.push_back(evidence_from(decision, metric, "ns", trace_source));
      }
    }
  }
  return rows;
}

void add_pair_warnings(Study& study, const Comparison& comparison) {
  const Traced& before = comparison.before();
  const Traced& after = comparison.after();
  if (comparison.other_work) {
    study.warnings.emplace_back(Reason::nothing_compared, comparison.other_work);
  } else if (!before.kernels.empty() && !after.kernels.empty() &&
             differ_in_length(before, after, comparison.threshold())) {
    study.warnings.emplace_back(Reason::other_length, before.all_kernels().count,
                                after.all_kernels().count);
  }
  if (comparison.differs_in_gpu()) {
    study.warnings.emplace_back(Reason::gpus_differ, before.gpu, after.gpu);
  }
}

}  // namespace

Study study_traces(const std::shared_ptr<const Profile>& before,
                   const std::shared_ptr<const Profile>& after, const AnalysisOptions& options) {
  const Naming naming = naming_between(*before, *after);
  const auto [earlier, later] = measure_both(*before, *after, naming);
  const Comparison comparison(
      {.baselines = {&earlier},
       .attempts = {&later},
       .pairs = {{&earlier, &later}},
       .references = {&earlier}},
      std::make_unique<TwoTraces>(
          options.threshold_percent.value_or(Parameters{}.threshold_percent) / 100));

  Study study{.judgements = {{.verdicts = judge(comparison)}}};
  for (Verdict& verdict : study.judgements.front().verdicts) {
    for (Evidence& evidence : verdict.evidence) {
      evidence.source = trace_source;
    }
  }
  study.figures.path = after->path();
  study.figures.is_of_other_work = static_cast<bool>(comparison.other_work);
  if (!comparison.other_work) {
    study.figures.breakdown = kernel_rows(comparison, naming);
  }
  add_pair_warnings(study, comparison);
  for (const auto& [side, profile] : {std::pair("BEFORE", before), std::pair("AFTER", after)}) {
    add_summary(study, *profile);
    for (const Message& warning : profile->warnings()) {
      study.warnings.emplace_back(Reason::labelled, side, warning);
    }
  }
  study.shown = {[before, after] {
    ShownRuns shown;
    shown.runs.push_back(show_profile(*before, after.get()));
    shown.runs.push_back(show_profile(*after, before.get()));
    return shown;
  }};
  return study;
}

}  // namespace cuperturb
