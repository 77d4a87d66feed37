// What the analysis has concluded, before any of it is put into words.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "analysis/model/verdict.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/correction/misreadings.hpp"
#include "analysis/study/shown_runs.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// One verdict of each kind.
struct Judgement {
  Profiler profiler{};  ///< Empty between two traces.
  std::string workload{};
  std::vector<Verdict> verdicts{};
  Message more_rounds{};           ///< How this experiment would get them.
  bool hides_kernels = false;      ///< Its profile lacks the kernels of graphs.
  bool lengthens_kernels = false;  ///< See Rebuilt.
};

struct Study {
  /// The parts of the report that hold no sentence.
  Report figures{};
  std::vector<Judgement> judgements{};
  std::vector<PricedCause> causes{};
  std::vector<Message> warnings{};
  /// For each ProfilerSummary of `figures`, in order: what shows that it was at work.
  std::vector<Message> activities{};
  std::vector<RebuiltWords> rebuilt_words{};    ///< For each of those that has a RebuiltSummary.
  std::vector<std::vector<Message>> remarks{};  ///< For each of its traces.
  /// For traces, the command whose experiment would settle what they leave open.
  std::string settling_command{};
  /// One for each workload. Each reads a few runs again, so it is called only if they are drawn.
  std::vector<std::function<ShownRuns()>> shown{};
};

/// `path` is a suite result, an experiment, a trace, or a folder of traces. Throws InputError.
Study study_path(const std::filesystem::path& path, const AnalysisOptions& options);

/// Whether it is the folder, or the plan, of a suite result or an experiment.
[[nodiscard]] bool is_stored_experiment(const std::filesystem::path& path);

/// The folder of such a path.
std::filesystem::path folder_of_result(const std::filesystem::path& path);

/// The descriptors' own sentences.
const KindWording& wording_of(FindingKind kind);
const CauseWording& wording_of(CauseKind kind);

/// `folder` holds the suite's experiments. Throws InputError if options.workload is not in it.
Study study_suite(const Suite& suite, const std::filesystem::path& folder,
                  const AnalysisOptions& options);
/// An experiment as a suite of its parts, or of its one program.
Suite suite_of_one(const Experiment& plan);
/// The plan of a suite result, or of an experiment as a suite of one. Throws InputError.
Suite suite_in(const std::filesystem::path& folder);

/// The plan of what `suite`, which lies in `folder`, ran under one of the drivers on trial.
Suite suite_under(Suite suite, const std::filesystem::path& folder, std::size_t candidate);
/// Absent for the installed driver. Throws InputError if none has that name.
std::optional<std::size_t> candidate_named(const std::vector<std::string>& candidates,
                                           const std::optional<std::string>& name);

/// A workload without a result must not pass for a clean one.
Judgement without_result(const std::string& profiler, const std::string& workload);

}  // namespace cuperturb
