// The study of a suite result: one experiment for each workload.
#include <algorithm>
#include <boost/algorithm/string/join.hpp>

#include "analysis/model/symbols.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/secrets.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

std::vector<Study> studies_of(const Suite& suite, const SuiteEntry& entry, const fs::path& folder,
                              const AnalysisOptions& options) {
  std::vector<Study> studies;
  Message problem = Reason::never_run;
  try {
    if (std::error_code error; fs::exists(folder, error)) {
      const StoredExperiment experiment(folder, options);
      // A cell without findings would read as clean.
      if (!std::ranges::equal(experiment.plan().profilers, suite.profilers, {}, &Profiler::name)) {
        throw InputError("Its experiment ran under other profilers than the suite's.");
      }
      for (const std::string& workload : entry.workloads) {
        studies.push_back(experiment.study(workload));
      }
    }
  } catch (const InputError& error) {
    problem = {Reason::quoted, error.what()};
  }
  while (studies.size() < entry.workloads.size()) {
    Study missing{.warnings = {problem}};
    for (const std::string& profiler : suite.profilers) {
      missing.judgements.push_back(without_result(profiler, entry.workloads[studies.size()]));
    }
    studies.push_back(std::move(missing));
  }
  return studies;
}

/// A warning that every workload of a process has is given once, under its folder's name.
void add_entry_warnings(Study& whole, const SuiteEntry& entry, const std::vector<Study>& studies) {
  if (!entry.failure.empty()) {
    whole.warnings.emplace_back(Reason::labelled, entry.folder, entry.failure);
  }
  for (std::size_t index = 0; index < studies.size(); ++index) {
    for (const Message& warning : studies[index].warnings) {
      const bool is_common = std::ranges::all_of(studies, [&warning](const Study& other) {
        return std::ranges::count(other.warnings, warning) > 0;
      });
      if (!is_common || index == 0) {
        whole.warnings.emplace_back(Reason::labelled,
                                    is_common ? entry.folder : entry.workloads[index], warning);
      }
    }
  }
}

Study study_workload(const Suite& suite, const fs::path& folder, const std::string& workload,
                     const AnalysisOptions& options) {
  std::vector<std::string> known;
  for (const SuiteEntry& entry : suite.entries) {
    if (std::ranges::count(entry.workloads, workload) > 0) {
      Study study = StoredExperiment(folder / entry.folder, options).study(workload);
      if (!entry.failure.empty()) {
        study.warnings.insert(study.warnings.begin(), {Reason::quoted, entry.failure});
      }
      return study;
    }
    append(known, entry.workloads);
  }
  throw InputError(folder.string() + " has no workload '" + workload + "'; it has " +
                   boost::join(known, ", "));
}

/// An earlier cuperturb quoted the program's last words as they were.
Suite with_failures_masked(Suite suite, const fs::path& folder) {
  for (SuiteEntry& entry : suite.entries) {
    try {
      if (!entry.failure.empty()) {
        entry.failure = masked(entry.failure, secrets_of(read_experiment(folder / entry.folder)));
      }
    } catch (const InputError&) {  // It is told when the experiment is studied.
    }
  }
  return suite;
}

}  // namespace

Study study_suite(const Suite& suite, const fs::path& folder, const AnalysisOptions& options) {
  if (options.workload) {
    return study_workload(suite, folder, *options.workload, options);
  }
  Study whole;
  SuiteSummary summary{suite.profilers, {}, suite.seconds};
  for (const SuiteEntry& entry : suite.entries) {
    std::vector<Study> studies = studies_of(suite, entry, folder / entry.folder, options);
    add_entry_warnings(whole, entry, studies);
    for (std::size_t index = 0; index < studies.size(); ++index) {
      Study& study = studies[index];
      summary.workloads.push_back(
          {entry.workloads[index], folder / entry.folder, std::move(study.figures.experiment)});
      append(whole.judgements, std::move(study.judgements));
      append(whole.causes, std::move(study.causes));
      append(whole.activities, std::move(study.activities));
      append(whole.rebuilt_words, std::move(study.rebuilt_words));
      append(whole.shown, std::move(study.shown));
      append(whole.figures.breakdown, std::move(study.figures.breakdown));
      append(whole.figures.kernel_questions, std::move(study.figures.kernel_questions));
    }
  }
  whole.figures.suite = std::move(summary);
  return whole;
}

Suite suite_of_one(const Experiment& plan) {
  Suite suite{transformed(plan.profilers, &Profiler::name), {{".", plan.parts}}, plan.seconds};
  suite.candidates = transformed(plan.candidates, &Driver::name);
  if (plan.parts.empty()) {
    suite.entries.front().workloads = {base_name(plan.command.front())};
  }
  return suite;
}

Suite suite_in(const fs::path& folder) {
  std::error_code error;
  return exists(folder / suite_file_name, error)
             ? masked(with_failures_masked(read_suite(folder), folder))
             : masked(suite_of_one(read_experiment(folder)));
}

Suite suite_under(Suite suite, const fs::path& folder, std::size_t candidate) {
  suite.candidates.clear();
  for (SuiteEntry& entry : suite.entries) {
    entry.folder = candidate_folder(entry.folder, candidate);
    try {
      const Experiment plan = read_experiment(folder / entry.folder);
      entry.failure = plan.candidate_failure.empty() ? entry.failure : plan.candidate_failure;
    } catch (const InputError&) {  // It is told when the experiment is studied.
    }
  }
  return suite;
}

std::optional<std::size_t> candidate_named(const std::vector<std::string>& candidates,
                                           const std::optional<std::string>& name) {
  if (!name || *name == installed_driver_name) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(candidates, *name);
  if (found == candidates.end()) {
    throw InputError(candidates.empty()
                         ? "--driver picks from one result of a driver trial, and this is none"
                         : "no driver '" + *name + "' was tried; there are " +
                               installed_driver_name + ", " + boost::join(candidates, ", "));
  }
  return found - candidates.begin();
}

Judgement without_result(const std::string& profiler, const std::string& workload) {
  Judgement judgement{{profiler}, workload};
  for (const FindingKind kind : all_finding_kinds()) {
    judgement.verdicts.push_back({.reason = Reason::workload_has_no_result, .kind = kind});
  }
  return judgement;
}

}  // namespace cuperturb
