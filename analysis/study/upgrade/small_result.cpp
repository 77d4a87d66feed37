// Makes a small result from a stored suite result or experiment.
#include "analysis/study/upgrade/small_result.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/model/append.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/suite_folder.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/arms.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "analysis/study/stored_runs.hpp"
#include "analysis/study/suite.hpp"
#include "analysis/study/upgrade/measures.hpp"
#include "analysis/study/upgrade/samples.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

StoredVerdict verdict_from(const Finding& finding) {
  if (finding.status == Status::found || finding.status == Status::inconclusive) {
    return {finding.kind,    finding.status, finding.needs_more_rounds,
            finding.summary, finding.advice, finding.program_cost};
  }
  return {finding.kind, finding.status};
}

template <typename Prefer>
void merge_series(std::vector<Series>& all, std::vector<Series> more, Prefer prefer_new) {
  for (Series& series : more) {
    const auto known = std::ranges::find_if(all, [&series](const Series& other) {
      return other.measure == series.measure && other.name == series.name;
    });
    if (known == all.end()) {
      all.push_back(std::move(series));
    } else if (prefer_new(series, *known)) {
      *known = std::move(series);
    }
  }
}

bool is_worse_series(const Series& one, const Series& other) {
  return (median(one.samples) > median(other.samples)) != traits_of(one.measure).higher_is_better;
}

/// Under a launcher this is called for each rank, and the worst one stands for the job.
void add_samples(WorkloadResult& workload, const Experiment& plan, std::span<const Sample> runs) {
  merge_series(workload.series, series_of(plan, runs), is_worse_series);
  for (std::size_t index = 0; index < plan.profilers.size(); ++index) {
    merge_series(workload.profilers.at(index).ratios, ratios_of(compare_arms(plan, runs, index)),
                 is_worse_series);
  }
}

std::vector<std::string> baseline_outputs(const fs::path& folder, const Experiment& plan) {
  std::vector<std::string> outputs;
  for (const RunEntry& entry : plan.runs) {
    const fs::path file = run_folder(folder, entry) / stdout_file_name;
    if (std::error_code error; entry.arm.role == Role::baseline && fs::exists(file, error)) {
      outputs.push_back(read_file(file));
    }
  }
  return outputs;
}

/// The GPU cannot run it, so the little time that it took means nothing.
bool is_skipped(const std::string& workload, const std::vector<std::string>& outputs) {
  return !outputs.empty() &&
         outputs.front().find("workload: " + workload + "\nskipped: ") != std::string::npos;
}

/// How the workload fails without a profiler; empty if it does not.
std::string own_failure(std::span<const Sample> runs) {
  const auto failed = std::ranges::find_if(runs, [](const Sample& run) {
    return !run.arm.profiler && !run.succeeded() && run.ending != Ending::interrupted;
  });
  return failed == runs.end()
             ? ""
             : "Without any profiler it " + ending_text(failed->ending, failed->code) + ".";
}

WorkloadResult measured_workload(const StoredExperiment& experiment, const std::string& name,
                                 const Report& report) {
  const Experiment& plan = experiment.plan();
  WorkloadResult workload{
      .name = name, .causes = report.causes, .stop_reason = stop_reason_names.of(plan.stop_reason)};
  for (const Profiler& profiler : plan.profilers) {
    ProfilerResult& result = workload.profilers.emplace_back(
        ProfilerResult{.name = profiler.name, .is_simulation = profiler.simulation});
    for (const Finding& finding : report.findings) {
      if (finding.profiler == profiler.name) {
        result.verdicts.push_back(verdict_from(finding));
      }
    }
  }
  const std::vector<Sample> runs = experiment.runs_of(name);
  for (int rank = 0; rank < plan.ranks.count; ++rank) {
    add_samples(workload, experiment_of_rank(plan, rank), samples_of_rank(runs, rank));
  }
  if (!plan.ranks.exist()) {
    add_samples(workload, plan, runs);
  }
  if (plan.parts.empty()) {
    std::vector<std::string> words = plan.command;
    words.front() = base_name(words.front());
    workload.command = command_text(words);
  }
  if (plan.stop_reason == StopReason::program_failed) {
    workload.problem = own_failure(runs);
  }
  if (!workload.problem.empty()) {
    workload.state = WorkloadResult::State::failed;
  } else if (workload.series.empty()) {
    workload.state = WorkloadResult::State::missing;
    workload.problem = "No round of it was completed.";
  }
  return workload;
}

void describe(SmallResult& result, const Experiment& plan) {
  if (result.started.empty()) {
    result.started = plan.started;
    result.threshold_percent = plan.parameters.threshold_percent;
  }
  for (const Metric& metric : plan.parameters.metrics) {
    result.metrics.insert(metric.name);
  }
  result.setting.insert(plan.setting.begin(), plan.setting.end());
  for (const auto& [name, value] : {std::pair("gpu", plan.gpu), std::pair("driver", plan.driver)}) {
    if (!value.empty()) {
      result.setting.emplace(name, value);
    }
  }
}

std::vector<WorkloadResult> workloads_in(const fs::path& folder, const SuiteEntry& entry,
                                         const std::vector<Metric>& metrics, SmallResult& result) {
  const StoredExperiment experiment(folder, {.metrics = metrics});
  const Experiment& plan = experiment.plan();
  describe(result, plan);
  const auto outputs =
      plan.parts.empty() ? std::vector<std::string>{} : baseline_outputs(folder, plan);
  std::vector<WorkloadResult> workloads;
  for (const std::string& name : entry.workloads) {
    const Report report = report_of(experiment.study(name));
    WorkloadResult& workload = workloads.emplace_back(measured_workload(experiment, name, report));
    merge_series(workload.series, series_printed_by(name, outputs),
                 [](auto&, auto&) { return true; });
    if (is_skipped(name, outputs)) {
      workload.series.clear();
    }
    for (const std::string& warning : report.warnings) {
      const std::string text = result.is_suite ? entry.folder + ": " + warning : warning;
      if (std::ranges::count(result.warnings, text) == 0) {
        result.warnings.push_back(text);
      }
    }
  }
  return workloads;
}

void add_entry(SmallResult& result, const fs::path& folder, const SuiteEntry& entry,
               const std::vector<Metric>& metrics) {
  std::vector<WorkloadResult> workloads;
  try {
    workloads = workloads_in(folder / entry.folder, entry, metrics, result);
  } catch (const InputError& problem) {
    for (const std::string& name : entry.workloads) {
      workloads.push_back({name, WorkloadResult::State::missing, problem.what()});
    }
  }
  const auto has_failed = [](auto& each) { return each.state == WorkloadResult::State::failed; };
  const bool has_a_culprit = std::ranges::any_of(workloads, has_failed);
  for (WorkloadResult& workload : workloads) {
    if (!entry.failure.empty() && (has_failed(workload) || !has_a_culprit)) {
      workload.state = WorkloadResult::State::failed;
      workload.problem = entry.failure;
    } else if (has_a_culprit && workload.state == WorkloadResult::State::missing) {
      workload.problem = "Another workload in its process failed.";
    }
  }
  append(result.workloads, std::move(workloads));
}

/// The path of a result often holds the name of its host.
void forget_folder(SmallResult& result, const fs::path& folder) {
  const auto forget = [&folder](std::string& text) {
    for (const fs::path& form : {fs::absolute(folder), folder}) {
      if (form != ".") {
        boost::replace_all(text, (form / "").string(), "");
      }
    }
  };
  std::ranges::for_each(result.warnings, forget);
  std::ranges::for_each(result.workloads, forget, &WorkloadResult::problem);
}

}  // namespace

SmallResult make_small_result(const fs::path& folder, const std::vector<Metric>& metrics) {
  std::error_code error;
  SmallResult result{.is_suite = fs::exists(folder / suite_file_name, error)};
  const Suite suite = result.is_suite ? read_suite(folder) : suite_of_one(read_experiment(folder));
  result.seconds = suite.seconds;
  result.profilers = suite.profilers;
  for (const SuiteEntry& entry : suite.entries) {
    add_entry(result, folder, entry, metrics);
  }
  forget_folder(result, folder);
  return result;
}

}  // namespace cuperturb
