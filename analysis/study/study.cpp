#include "analysis/study/study.hpp"

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/replay/causes.hpp"
#include "analysis/study/secrets.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "analysis/study/traces/traces.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

/// Whether `path` is the document `name`, or the folder that holds it.
bool leads_to(const char* name, const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error) ? fs::exists(path / name, error) : path.filename() == name;
}

void refuse_workload(const fs::path& path, const AnalysisOptions& options) {
  if (options.workload) {
    throw InputError(path.string() + " is no suite result, so it has no workloads to pick from");
  }
}

Study study_folder(const fs::path& folder, const AnalysisOptions& options) {
  const Experiment plan = read_experiment(folder);
  if (!plan.parts.empty()) {
    return study_suite(masked(suite_of_one(plan)), folder, options);
  }
  refuse_workload(folder, options);
  Study study = StoredExperiment(folder, options).study();
  try {
    study.figures.explanations =
        transformed(read_explanations(folder), [](auto& each) { return masked(each); });
  } catch (const InputError& problem) {
    study.warnings.emplace_back(Reason::quoted, problem.what());
  }
  return study;
}

/// Empty unless `path` is a fleet.
std::string hint_at_a_member(const fs::path& path) {
  for (const auto& [member, folder] : members_of(path)) {
    if (holds_a_result(folder)) {
      return "; it is a fleet, so name one of its results, such as " + folder.string();
    }
  }
  return "";
}

}  // namespace

bool is_stored_experiment(const fs::path& path) {
  return leads_to(suite_file_name, path) || leads_to(experiment_file_name, path);
}

fs::path folder_of_result(const fs::path& path) {
  return fs::is_directory(path) ? path : path.has_parent_path() ? path.parent_path() : ".";
}

Study study_path(const fs::path& path, const AnalysisOptions& options) {
  if (is_stored_experiment(path)) {
    const fs::path folder = folder_of_result(path);
    const Suite suite = suite_in(folder);
    const auto candidate = candidate_named(suite.candidates, options.driver);
    if (leads_to(suite_file_name, path)) {
      return study_suite(candidate ? suite_under(suite, folder, *candidate) : suite, folder,
                         options);
    }
    return study_folder(candidate ? candidate_folder(folder, *candidate) : folder, options);
  }
  candidate_named({}, options.driver);
  refuse_workload(path, options);
  try {
    return study_trace(path, options);
  } catch (const InputError& problem) {
    throw InputError(problem.what() + hint_at_a_member(path));
  }
}

const KindWording& wording_of(FindingKind kind) {
  const auto checks = all_checks();
  const auto check = std::ranges::find(checks, kind, &Check::kind);
  // The kinds of an upgrade are shown as changes, and have no check of their own.
  return check != checks.end() ? (*check)->wording : slowdown_check.wording;
}

const CauseWording& wording_of(CauseKind kind) {
  return cause_rule(kind).wording;
}

}  // namespace cuperturb
