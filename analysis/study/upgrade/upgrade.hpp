// What has changed between results that were taken at different times, before it is put into words.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/model/policy.hpp"
#include "analysis/model/small_result.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "analysis/study/upgrade/pairing.hpp"
#include "cuperturb/compare.hpp"

namespace cuperturb {

/// Makes the small result of a folder of runs. That has worded findings, so report/ provides it.
using MakeSmallResult = SmallResult (*)(const std::filesystem::path&, const std::vector<Metric>&);

/// From a small result, a suite result or an experiment. Throws InputError.
SmallResult load_result(const std::filesystem::path& path, const std::vector<Metric>& metrics,
                        MakeSmallResult make);

[[nodiscard]] bool holds_a_result(const std::filesystem::path& folder);

/// A node, or one GPU of a node.
struct Member {
  std::string node;
  std::string gpu;  ///< Its folder, such as "gpu0"; empty for the whole node.

  std::strong_ordering operator<=>(const Member&) const = default;
  [[nodiscard]] std::string name() const { return gpu.empty() ? node : node + "/" + gpu; }
};

/// The folder of each member in which a suite has begun. The others, such as "logs", go to
/// `strays`.
std::map<Member, std::filesystem::path> members_of(const std::filesystem::path& fleet,
                                                   Hosts* strays = nullptr);

/// The terms on which figures are judged.
struct ChangeJudge {
  Policy& policy;
  std::size_t comparisons = 1;
  std::function<Allowance(const Figure&)> allowance_for = allowance_from_visits;
  std::string node{};

  /// By the policy's threshold for `subject`, and before the policy accepts anything.
  [[nodiscard]] JudgedChange judge(const Figure& figure, const std::string& subject) const;
  [[nodiscard]] std::vector<JudgedChange> changes_in(const Pairing& pairing) const;
};

/// Adds a change for each cause that explains others, and marks those as following from it.
void add_root_changes(std::vector<JudgedChange>& changes, const Pairing& pairing);

/// The gravest first, and what follows from another change after all that does not.
void put_in_order(std::vector<JudgedChange>& changes);

struct UpgradeStudy {
  UpgradeSummary figures{};             ///< Without its changes and its verdict.
  std::vector<JudgedChange> changes{};  ///< In order.
  CheckedCells cells{};
  std::vector<std::pair<std::string, Message>> node_warnings{};
  std::vector<Message> warnings{};
  Policy policy{};  ///< It knows which of its rules have matched.
};

/// Absent if the sides are traces. Throws InputError.
std::optional<UpgradeStudy> study_upgrade(const std::vector<std::filesystem::path>& before,
                                          const std::filesystem::path& after,
                                          const CompareOptions& options, MakeSmallResult make);

/// Of one machine. Each of the `siblings`, which are studies in the same report, is a chance to
/// err.
UpgradeStudy study_results(std::span<const SmallResult> before, const SmallResult& after,
                           Policy policy = {}, std::size_t siblings = 1);

/// Each driver on trial against the installed one. Absent unless `path` is an experiment, a suite
/// result or a fleet that tried drivers. Throws InputError.
std::optional<UpgradeStudy> study_trial(const std::filesystem::path& path,
                                        const AnalysisOptions& options, MakeSmallResult make);

// From an experiment's runs to the series of a small result.

/// The program's figures without a profiler.
std::vector<Series> series_of(const Experiment& experiment, std::span<const Sample> runs);

/// All of a workload that is not words, and why it was not measured, if it was not.
std::pair<WorkloadResult, Message> measure_workload(const StoredExperiment& experiment,
                                                    const std::filesystem::path& folder,
                                                    const std::string& name);

/// From the stored ratios alone, since the baseline's samples need not be of the same rounds.
std::optional<Evidence> program_time_ratio(const ProfilerResult& profiler);

/// What a bundled workload measures better than the witness and the recorder can: the latency of
/// single calls, and the points of a curve. `outputs` are what its process printed in each run.
std::vector<Series> series_printed_by(const std::string& workload,
                                      std::span<const std::string> outputs);

/// The curve and the parameter in a name such as "threads_16".
std::optional<std::pair<std::string, int>> curve_point_named(const std::string& name);

// A fleet takes two passes. The first reads and pairs each member, and keeps only what may matter.
// The second judges each in the light of the others with its GPU.

struct SurveyedMember : Member {
  std::string model{};  ///< Of its GPU.
  bool is_control = false;
  bool is_missing = false;  ///< A side has no result that can be read.
  Pairing pairing{};
};

/// One figure on all members that have one model of GPU.
struct FleetFigure {
  Figure example;
  std::vector<std::uint32_t> members{};  ///< The upgraded ones, as indices into the survey's.
  std::vector<double> befores{};         ///< Of each of those, like `harms`.
  std::vector<double> harms{};
  std::vector<double> control_harms{};
  NodeSpread upgraded{};  ///< The second pass makes these from the harms.
  NodeSpread controls{};
};
using FleetFigures = std::map<FigureKey, FleetFigure>;

struct Survey {
  UpgradeStudy study;  ///< Its settings are what all upgraded members have in common.
  std::vector<SurveyedMember> members{};
  std::map<std::string, FleetFigures> models{};
  std::size_t comparisons = 0;
  Hosts strays{};
  bool is_trial = false;
};

/// A result that cannot be read is a change of its node, and no error. Throws InputError.
Survey survey_fleets(const std::vector<std::filesystem::path>& before,
                     const std::filesystem::path& after, const CompareOptions& options,
                     MakeSmallResult make, const Policy& policy);

/// The same for one of the drivers that each member of `fleet` tried.
Survey survey_trials(const std::filesystem::path& fleet, std::size_t candidate,
                     const AnalysisOptions& options, MakeSmallResult make, const Policy& policy);

UpgradeStudy study_fleet(Survey survey);

}  // namespace cuperturb
