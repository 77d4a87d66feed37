#include <nlohmann/json.hpp>

#include "tool/formats/formats.hpp"

namespace cuperturb {
namespace {

using Document = nlohmann::ordered_json;

template <typename Value>
Document or_null(const std::optional<Value>& value) {
  return value ? Document(*value) : Document();
}

Document or_null(const std::string& text) {
  return text.empty() ? Document() : Document(text);
}

Document document_for(const Evidence& evidence);
Document document_for(const RankVerdict& verdict);
Document document_for(const Finding& finding);
Document document_for(const ProfilerSummary& profiler);
Document document_for(const Cause& cause);
Document document_for(const Explanation& explanation);
Document document_for(const BreakdownRow& row);
Document document_for(const KernelQuestion& question);
Document document_for(const WorkloadSummary& workload);

template <typename Item>
Document document_for(const std::vector<Item>& items) {
  Document list = Document::array();
  for (const Item& item : items) {
    list.push_back(document_for(item));
  }
  return list;
}

Document document_for(const Evidence& evidence) {
  return {{"metric", evidence.metric},
          {"unit", or_null(evidence.unit)},
          {"baseline", or_null(evidence.baseline)},
          {"profiled", or_null(evidence.profiled)},
          {"ratio", or_null(evidence.ratio)},
          {"low", or_null(evidence.low)},
          {"high", or_null(evidence.high)},
          {"rounds", evidence.rounds},
          {"source", evidence.source},
          {"baseline_text", or_null(evidence.baseline_text)},
          {"profiled_text", or_null(evidence.profiled_text)}};
}

Document document_for(const Place& place) {
  if (place == Place{}) {
    return {};
  }
  return {{"kernel", or_null(place.kernel)},
          {"shape", or_null(place.shape)},
          {"call", or_null(place.call)},
          {"stream", or_null(place.stream)},
          {"range", or_null(place.range)}};
}

Document document_for(const Cause& cause) {
  return {{"kind", name_of(cause.kind)},        {"workload", or_null(cause.workload)},
          {"summary", cause.summary},           {"advice", cause.advice},
          {"place", document_for(cause.place)}, {"cost_ns", cause.cost_ns},
          {"cost_share", cause.cost_share},     {"rank", or_null(cause.rank)}};
}

Document document_for(const Explanation& explanation) {
  Document trials = Document::array();
  for (const Explanation::Trial& trial : explanation.trials) {
    trials.push_back(
        {{"change", trial.change}, {"status", name_of(trial.status)}, {"folder", trial.folder}});
  }
  return {{"profiler", explanation.profiler},
          {"kind", name_of(explanation.kind)},
          {"conditions", explanation.conditions},
          {"undecided", explanation.undecided},
          {"clean_command", or_null(explanation.clean_command)},
          {"remaining", explanation.remaining},
          {"trials", trials}};
}

Document document_for(const BreakdownRow& row) {
  return {{"scope", name_of(row.scope)},
          {"name", row.name},
          {"shape", or_null(row.shape)},
          {"profiler", or_null(row.profiler)},
          {"workload", or_null(row.workload)},
          {"count", row.count},
          {"measurements", document_for(row.measurements)}};
}

Document document_for(const KernelQuestion& question) {
  return {{"workload", or_null(question.workload)},
          {"place", document_for(question.place)},
          {"share", question.share},
          {"command", question.command}};
}

Document document_for(const RankVerdict& verdict) {
  return {{"rank", verdict.rank},
          {"profiled", verdict.is_profiled},
          {"status", name_of(verdict.status)},
          {"summary", verdict.summary},
          {"evidence", document_for(verdict.evidence)},
          {"program_cost", or_null(verdict.program_cost)}};
}

Document document_for(const Finding& finding) {
  return {{"kind", name_of(finding.kind)},
          {"profiler", or_null(finding.profiler)},
          {"workload", or_null(finding.workload)},
          {"status", name_of(finding.status)},
          {"summary", finding.summary},
          {"evidence", document_for(finding.evidence)},
          {"advice", or_null(finding.advice)},
          {"program_cost", or_null(finding.program_cost)},
          {"place", document_for(finding.place)},
          {"rank", or_null(finding.rank)},
          {"ranks", document_for(finding.ranks)}};
}

Document document_for(const ProfilerSummary& profiler) {
  return {{"name", profiler.name},
          {"simulation", profiler.simulation},
          {"rounds", profiler.rounds},
          {"activity", or_null(profiler.activity)},
          {"measurements", document_for(profiler.measurements)},
          {"phases", document_for(profiler.phases)}};
}

Document document_for(const ExperimentSummary& experiment) {
  return {{"command", experiment.command},
          {"started", experiment.started},
          {"gpu", or_null(experiment.gpu)},
          {"driver", or_null(experiment.driver)},
          {"seed", experiment.seed},
          {"threshold_percent", experiment.threshold_percent},
          {"rounds", experiment.rounds},
          {"seconds", experiment.seconds},
          {"stop_reason", experiment.stop_reason},
          {"launcher", or_null(experiment.launcher)},
          {"ranks", or_null(experiment.ranks)},
          {"shown_rank", or_null(experiment.shown_rank)},
          {"provisional", experiment.provisional},
          {"profilers", document_for(experiment.profilers)},
          {"witness_cost",
           experiment.witness_cost ? document_for(*experiment.witness_cost) : Document()}};
}

Document document_for(const WorkloadSummary& workload) {
  return {{"name", workload.name},
          {"path", workload.path},
          {"experiment", workload.experiment ? document_for(*workload.experiment) : Document()}};
}

Document document_for(const SuiteSummary& suite) {
  return {{"profilers", suite.profilers},
          {"workloads", document_for(suite.workloads)},
          {"seconds", suite.seconds}};
}

Document document_for(const TimelineSummary& timeline) {
  return {{"kernels", or_null(timeline.kernels)},
          {"copies", or_null(timeline.copies)},
          {"devices", or_null(timeline.devices)},
          {"streams", or_null(timeline.streams)},
          {"kernel_time_ns", or_null(timeline.kernel_time_ns)},
          {"kernel_busy_ns", or_null(timeline.kernel_busy_ns)},
          {"peak_concurrent_kernels", or_null(timeline.peak_concurrent_kernels)},
          {"copy_compute_overlap_ns", or_null(timeline.copy_compute_overlap_ns)},
          {"overlap_share", or_null(timeline.overlap_share)},
          {"communication_ns", or_null(timeline.communication_ns)},
          {"communication_compute_overlap_ns", or_null(timeline.communication_compute_overlap_ns)}};
}

std::string serialized(const Document& content) {
  Document document{{"schema_version", report_schema_version}};
  document.update(content);
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

}  // namespace

std::string render_json(const Report& report) {
  return serialized(
      {{"path", report.path},
       {"suite", report.suite ? document_for(*report.suite) : Document()},
       {"experiment", report.experiment ? document_for(*report.experiment) : Document()},
       {"findings", document_for(report.findings)},
       {"explanations", document_for(report.explanations)},
       {"causes", document_for(report.causes)},
       {"kernel_questions", document_for(report.kernel_questions)},
       {"breakdown", document_for(report.breakdown)},
       {"timeline", report.timeline ? document_for(*report.timeline) : Document()},
       {"warnings", report.warnings}});
}

std::string render_json(const std::vector<Check>& checks) {
  Document list = Document::array();
  for (const Check& check : checks) {
    list.push_back({{"name", check.name},
                    {"status", name_of(check.state)},
                    {"detail", check.detail},
                    {"fix", or_null(check.fix)}});
  }
  return serialized({{"checks", list}});
}

std::string render_json(const std::vector<WorkloadListing>& workloads) {
  Document list = Document::array();
  for (const WorkloadListing& workload : workloads) {
    list.push_back({{"name", workload.name},
                    {"description", workload.description},
                    {"quick", workload.is_quick}});
  }
  return serialized({{"workloads", list}});
}

std::string render_json(const Plan& plan) {
  Document arms = Document::array();
  for (const auto& [name, command] : plan.commands) {
    arms.push_back({{"name", name}, {"command", command}});
  }
  Document rounds = Document::array();
  for (const Plan::Round& round : plan.rounds) {
    rounds.push_back(
        {{"round", round.number}, {"timed", round.timed}, {"if_cuda", round.explaining}});
  }
  return serialized({{"arms", arms},
                     {"warmup", plan.warmup},
                     {"seed", plan.seed},
                     {"looks", plan.looks},
                     {"rounds", rounds}});
}

}  // namespace cuperturb
