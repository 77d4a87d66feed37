#include "analysis/study/traces/compare_traces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/verdicts.hpp"
#include "analysis/report/breakdown.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/overlap_test.hpp"
#include "analysis/study/traces/pair_findings.hpp"
#include "analysis/study/traces/trace_summary.hpp"
#include "analysis/study/traces/trace_views.hpp"

namespace cuperturb {
namespace {

using FindingsByKind = std::map<FindingKind, Finding>;

FindingsByKind all_alike(const Finding& finding) {
  FindingsByKind findings;
  for (const FindingKind kind : all_finding_kinds()) {
    findings[kind] = finding;
  }
  return findings;
}

FindingsByKind without_blame(const std::string& difference, Report& report) {
  report.warnings.push_back(
      fmt::format("{}: {}. Nothing is compared.", other_work_warning, difference));
  return all_alike(lacking_evidence("the traces are not of the same work",
                                    "Trace the same program, with the same input, twice."));
}

void add_speed(FindingsByKind& findings, const std::optional<Paired>& times, double threshold,
               bool gains_overlap = false) {
  const double explained = findings[FindingKind::serialization].program_cost.value_or(0) +
                           findings[FindingKind::overlap_loss].program_cost.value_or(0);
  findings[FindingKind::slowdown] = judge_slowdown(times, explained, threshold);
  findings[FindingKind::speedup] =
      judge_speedup(times, findings[FindingKind::slowdown].status == Status::found, gains_overlap);
}

/// Only the bursts are timed, and the program may do much between them.
void restate_for_bursts(FindingsByKind& findings, const TracePair& pair) {
  for (const FindingKind kind : {FindingKind::slowdown, FindingKind::speedup}) {
    Finding& finding = findings[kind];
    for (Evidence& times : finding.evidence) {
      times.metric = "time in bursts";
      if (finding.program_cost) {
        finding.program_cost = program_cost(
            pair.comparison(), times.profiled.value_or(0) - times.baseline.value_or(0));
      }
    }
  }
}

std::string difference_in_kernels(const TracePair& pair) {
  const Likeness by_name{.whole_names = pair.likeness.whole_names, .amounts = false};
  const double in_name =
      similarity_of(tally_kernels(pair.before, by_name), tally_kernels(pair.after, by_name));
  if (in_name == 0) {
    return "they have no kernel in common";
  }
  const bool shapes_differ =
      in_name >= nearly_all_work &&
      similarity_of(pair.before_kernels, pair.after_kernels) < nearly_all_work;
  return shapes_differ
             ? "they launch the same kernels in other shapes, as for inputs of other sizes"
             : "they run other kernels, or in other numbers or orders";
}

void withhold(FindingsByKind& findings, std::initializer_list<FindingKind> kinds,
              const std::string& reason) {
  for (const FindingKind kind : kinds) {
    Finding withheld = beyond_two_traces(reason);
    withheld.evidence = std::move(findings[kind].evidence);
    findings[kind] = std::move(withheld);
  }
}

FindingsByKind compare_overlap_tests(const Trace& before, const Trace& after, double threshold,
                                     Report& report) {
  const auto& first = before.source().overlap_test;
  const auto& second_test = after.source().overlap_test;
  if (!first || !second_test) {
    return without_blame("one is the output of simpleStreams, which names none of its work",
                         report);
  }
  if (const auto difference = difference_in_work(*first, *second_test)) {
    return without_blame(*difference, report);
  }
  FindingsByKind findings = all_alike(beyond_two_traces("simpleStreams prints only totals"));
  findings[FindingKind::overlap_loss] = judge_overlap_tests(*first, *second_test, threshold);
  const bool gains_overlap =
      judge_overlap_tests(*second_test, *first, threshold).status == Status::found;
  add_speed(findings, Paired{first->streamed_ns, second_test->streamed_ns}, threshold,
            gains_overlap);
  if (differ_in_gpu(before, after)) {
    withhold(findings, {FindingKind::overlap_loss}, "the GPUs differ");
  }
  return findings;
}

std::vector<BreakdownRow> kernel_rows(const TracePair& pair) {
  std::vector<std::pair<const KernelTally*, const KernelTally*>> common;
  for (const auto& [kernel, tally] : pair.before_kernels) {
    if (const auto same = pair.after_kernels.find(kernel);
        same != pair.after_kernels.end() && tally.example->kind == OperationKind::kernel) {
      common.emplace_back(&tally, &same->second);
    }
  }
  std::ranges::stable_sort(common, std::greater<>{},
                           [](const auto& both) { return both.first->total_ns; });
  common.resize(std::min(common.size(), most_rows_in_a_scope));
  std::vector<BreakdownRow> rows;
  for (const auto& [before, after] : common) {
    const Place place = before->place();
    rows.push_back({Scope::kernel,
                    pair.likeness.whole_names ? place.kernel : bare_kernel_name(place.kernel),
                    pair.likeness.amounts ? place.shape : "",
                    before->count(),
                    {evidence_of_two(gpu_metric, "ns", before->mean_ns(), after->mean_ns())}});
    if (before->calls.count > 0 && after->calls.count > 0) {
      rows.back().measurements.push_back(
          evidence_of_two(call_metric, "ns", before->calls.mean_ns(), after->calls.mean_ns()));
    }
  }
  return rows;
}

FindingsByKind compare_timelines(const TracePair& pair, Report& report) {
  if (pair.before_kernels.empty() || pair.after_kernels.empty()) {
    return all_alike(lacking_evidence("a trace lists no kernel and no copy",
                                      "See the warnings, and trace the program again."));
  }
  if (pair.footing() == Footing::other_work) {
    return without_blame(difference_in_kernels(pair), report);
  }
  if (pair.differ_in_length()) {
    report.warnings.push_back(fmt::format(
        "The traces differ in length: BEFORE has {} and AFTER {}. Times are compared for the same "
        "amount of work.",
        counted(static_cast<std::uint64_t>(count_of(pair.before_kernels)), "kernel"),
        count_of(pair.after_kernels)));
  }
  report.breakdown = kernel_rows(pair);
  FindingsByKind findings{{FindingKind::serialization, judge_pair_serialization(pair)},
                          {FindingKind::overlap_loss, judge_pair_overlap_loss(pair)},
                          {FindingKind::blocking_launch, judge_pair_blocking(pair)},
                          {FindingKind::work_change, judge_pair_work(pair)},
                          {FindingKind::kernel_time, judge_pair_kernel_time(pair)},
                          {FindingKind::launch_overhead, judge_pair_launch_cost(pair)},
                          {FindingKind::starvation, judge_pair_starvation(pair)}};
  add_speed(findings, pair.times(), pair.threshold());
  if (pair.footing() <= Footing::all_bursts) {
    restate_for_bursts(findings, pair);
  }
  return findings;
}

/// What no trace can show.
void add_unseen(FindingsByKind& findings) {
  for (const FindingKind kind : {FindingKind::hang, FindingKind::crash, FindingKind::residual}) {
    findings[kind] = not_applicable("A trace does not show what happens after it ends.");
  }
  findings[FindingKind::affinity] = beyond_two_traces("the threads' CPUs are not compared");
}

Finding finished(FindingKind kind, Finding finding, const Trace& after) {
  finding.kind = kind;
  for (Evidence& evidence : finding.evidence) {
    evidence.source = trace_source;
  }
  if (finding.status == Status::inconclusive && finding.advice.empty()) {
    finding.advice =
        "An experiment can tell: " + run_command_text(after.command(), after.profiler());
  }
  return finding;
}

}  // namespace

Report compare_traces(const Trace& before, const Trace& after, const AnalysisOptions& options) {
  const double percent = options.threshold_percent.value_or(Parameters{}.threshold_percent);
  Report report;
  report.path = after.path();
  report.traces = {summary_of(before), summary_of(after)};
  FindingsByKind findings = before.source().overlap_test || after.source().overlap_test
                                ? compare_overlap_tests(before, after, percent / 100, report)
                                : compare_timelines(TracePair(before, after, percent), report);
  add_unseen(findings);
  if (differ_in_gpu(before, after)) {
    report.warnings.push_back(fmt::format("The GPUs differ ({} and {}), so times are not judged.",
                                          before.source().gpu, after.source().gpu));
    withhold(findings,
             {FindingKind::slowdown, FindingKind::speedup, FindingKind::kernel_time,
              FindingKind::launch_overhead, FindingKind::starvation},
             "the GPUs differ");
    for (auto& [kind, finding] : findings) {
      finding.program_cost.reset();
    }
  }
  for (const FindingKind kind : all_finding_kinds()) {
    report.findings.push_back(finished(kind, std::move(findings[kind]), after));
  }
  for (const auto& [side, trace] : {std::pair("BEFORE", &before), std::pair("AFTER", &after)}) {
    for (const std::string& warning : warnings_about(*trace)) {
      report.warnings.push_back(fmt::format("{}: {}", side, warning));
    }
  }
  if (options.views != ViewDetail::none) {
    report.views = views_of_pair(before, after, report, options.views);
  }
  return report;
}

Report compare_traces(const std::filesystem::path& before, const std::filesystem::path& after,
                      const AnalysisOptions& options) {
  const Trace before_trace = load_trace(before, options);
  return compare_traces(before_trace, load_trace(after, options), options);
}

}  // namespace cuperturb
