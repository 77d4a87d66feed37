#include "tests/formats/specimens.hpp"

#include <array>

namespace cuperturb::testing::specimen {
namespace {

constexpr std::array statuses{Status::found, Status::ruled_out, Status::inconclusive,
                              Status::not_applicable};

std::vector<Evidence> evidence(const std::string& text) {
  return {{text, "ns", 1000, 2000, 2, 1.5, 2.5, 5, text},
          {text, text, {}, {}, {}, {}, {}, 1, text, text, text}};
}

Place place(const std::string& text) {
  return {text, text, text, text, text};
}

/// One of each kind, with each status in turn.
std::vector<Finding> findings(const std::string& text, const std::string& profiler) {
  const Lane lane{{{0, 50, false}, {50, 100, true}}};
  std::vector<Finding> all;
  for (const FindingKind kind : all_finding_kinds()) {
    all.push_back({.kind = kind,
                   .status = statuses.at(all.size() % statuses.size()),
                   .summary = text,
                   .advice = text,
                   .evidence = evidence(text),
                   .profiler = profiler,
                   .workload = text,
                   .program_cost = 0.5,
                   .picture = BurstPicture{{lane, lane}, {lane}},
                   .place = place(text)});
  }
  return all;
}

Report with_reasons(const std::string& text, const std::string& profiler) {
  Report report;
  report.path = text;
  for (const CauseKind kind : all_cause_kinds()) {
    report.causes.push_back({kind, text, text, place(text), 1000, 0.25, text, 1});
  }
  for (const Scope scope : {Scope::kernel, Scope::stream, Scope::call, Scope::range}) {
    report.breakdown.push_back({scope, text, text, 4, evidence(text), profiler, text});
  }
  report.kernel_questions = {{place(text), 0.5, text, text}};
  report.warnings = {text};
  return report;
}

ExperimentSummary summary(const std::string& text) {
  const Evidence other = evidence(text).front();
  const StepSummary step{10, 100, 1e6, 2e6, 2, 1.9, 2.1, 0.6, 0.3, 40, true, other, other};
  const ProfileFigures figures{1e6, 1e8, 0.5, 0.25};
  const RebuiltSummary rebuilt{.is_trusted = true,
                               .notes = {text},
                               .waits = 10,
                               .wait_error = 0.01,
                               .error_bound = 0.05,
                               .profiled = figures,
                               .rebuilt = figures,
                               .inflated = {{text, true, 0.2, 0.1}},
                               .flips = {{"looks-host-bound", text}}};
  const std::vector<Reading> readings{{ReadingKind::kernels, Status::ruled_out},
                                      {ReadingKind::idle_gaps, Status::found}};
  return {.command = {text, text},
          .started = text,
          .gpu = text,
          .driver = text,
          .seed = 1,
          .threshold_percent = 5,
          .rounds = 5,
          .seconds = 10,
          .stop_reason = text,
          .profilers = {{text, true, 5, text, evidence(text), evidence(text), step, true, readings,
                         rebuilt}},
          .witness_cost = evidence(text).front(),
          .launcher = text,
          .ranks = 2,
          .shown_rank = 1,
          .setting = {{text, text}}};
}

TraceSummary trace(const std::string& text) {
  const TimelineSummary timeline{
      8, 4, 1, 2, 9'007'199'254'740, 4000, 2, 500, 0.25, 300, 100, 2000, 9000, 6000, 1500, 700};
  return {text, text, text, text, text, timeline, evidence(text), {text}, {text}};
}

Change change(const std::string& text, FindingKind kind, Direction direction, Status status) {
  const bool is_interference = kind < FindingKind::regression;
  return {.question = is_interference ? Question::interference : Question::program,
          .subject = text,
          .kind = std::string(name_of(kind)),
          .direction = direction,
          .status = status,
          .summary = text,
          .workload = text,
          .profiler = is_interference ? text : "",
          .evidence = evidence(text).front(),
          .allowance = 0.1,
          .allowance_source = text,
          .advice = text,
          .before_samples = {1, 2},
          .after_samples = {3, 4}};
}

}  // namespace

Report experiment(const std::string& text) {
  Report report = with_reasons(text, text);
  report.experiment = summary(text);
  report.experiment->profilers.push_back(report.experiment->profilers.front());
  for (const bool is_clean : {false, true}) {
    for (Finding finding : findings(text, text)) {
      finding.status = is_clean ? Status::ruled_out : finding.status;
      finding.rank = 1;
      finding.ranks = {{0, false, Status::ruled_out, text, {}, {}},
                       {1, true, finding.status, text, evidence(text), 0.5}};
      report.findings.push_back(finding);
    }
  }
  report.explanations = {{text,
                          FindingKind::hang,
                          {text, text},
                          {text},
                          text,
                          {text},
                          {{text, Status::found, text, text, {{1.2, 1.1, 1.3}}}},
                          {{1.5}}}};
  return report;
}

Report suite(const std::string& text) {
  Report report = with_reasons(text, text);
  report.suite = {{text}, {{text, text, summary(text)}, {"never-run", text, {}}}, 10};
  report.findings = findings(text, text);
  return report;
}

Report one_trace(const std::string& text) {
  Report report = with_reasons(text, "");
  report.traces = {trace(text)};
  report.timeline = report.traces.front().timeline;
  return report;
}

Report two_traces(const std::string& text) {
  Report report = with_reasons(text, "");
  report.traces = {trace(text), trace(text)};
  report.traces.back().timeline = {};
  report.findings = findings(text, "");
  return report;
}

Report upgrade(const std::string& text) {
  std::vector<Change> changes{
      change(text, FindingKind::regression, Direction::worse, Status::found),
      change(text, FindingKind::regression, Direction::worse, Status::found),
      change(text, FindingKind::regression, Direction::worse, Status::found),
      change(text, FindingKind::regression, Direction::better, Status::found),
      change(text, FindingKind::regression, Direction::same, Status::ruled_out),
      change(text, FindingKind::workload_failed, Direction::same, Status::found),
      change(text, FindingKind::missing, Direction::same, Status::inconclusive),
      change(text, FindingKind::serialization, Direction::appeared, Status::found),
      change(text, FindingKind::affinity, Direction::fixed, Status::found)};
  changes[1].follows = text;
  changes[2].accepted = text;
  changes[5].evidence.reset();
  Report report;
  report.path = text;
  report.warnings = {text};
  report.upgrade = {.before = {text},
                    .after = text,
                    .threshold_percent = 5,
                    .before_setting = {{"driver", text}},
                    .after_setting = {{text, text}},
                    .setting_differences = {{text, text, text, false}, {text, "", text, true}},
                    .changes = changes,
                    .verdict = "AFTER is worse. " + text,
                    .curves = {{text, text, {{32, 1000, 2000, Direction::worse}}}},
                    .headline = "AFTER is worse."};
  return report;
}

Report trial(const std::string& text) {
  Report report = upgrade(text);
  for (Change& each : report.upgrade->changes) {
    each.driver = text;
  }
  report.upgrade->drivers = {{"installed", text, text}, {text, text, text}, {"other", "", ""}};
  return report;
}

Report fleet(const std::string& text) {
  Report report = upgrade(text);
  for (Change& each : report.upgrade->changes) {
    each.node = text;
  }
  report.upgrade->fleet = {{{text, 10, 2, 3, evidence(text)}}, text, text, text, text};
  return report;
}

}  // namespace cuperturb::testing::specimen
