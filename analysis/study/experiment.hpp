// Judges one experiment's samples, and says what to beware of.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// Without a launcher. `workload` names the findings; if it is empty, the program does.
Study study_experiment(const Experiment& experiment, std::span<const Sample> runs,
                       const std::string& workload = "");

/// Whether further rounds would settle nothing about this profiler, in any part or rank.
[[nodiscard]] bool has_settled(const Experiment& experiment, std::span<const Sample> runs,
                               std::size_t profiler, int round);

/// On all ranks together, or in full on `only_rank`. Throws InputError if there is no such rank.
Study study_ranks(const Experiment& experiment, std::span<const Sample> runs,
                  std::optional<int> only_rank);

/// What the reader should know before trusting an experiment's findings.
std::vector<Message> experiment_warnings(const Experiment& experiment,
                                         std::span<const Sample> runs);

void add_comparison_warnings(const Comparison& comparison, std::vector<Message>& warnings);

/// Says which runs --quick left out of a slow experiment, and which checks that leaves open.
void explain_left_out_runs(const Experiment& experiment, Study& study);

/// A warning if `command` starts a container, itself or through a wrapper or `sh -c`. Our libraries
/// do not reach the program in there.
Message container_warning(const std::vector<std::string>& command);

// Which of an experiment's runs meet, and what the unprofiled ones say of the program.

/// Null if the plan lists no such run. A traced end belongs to the first baseline run.
const RunEntry* entry_of(const Sample& run, const Experiment& plan);

/// The successful runs that show the program by itself.
struct Unprofiled {
  Runs baselines;
  Runs references;  ///< Those that hold a GPU timeline.
};

Unprofiled unprofiled_runs(std::span<const Sample> runs);

/// The successful runs of `arm`, each with the baseline run of its round.
std::vector<RunPair> pair_with_baseline(std::span<const Sample> runs, const Arm& arm);

/// One profiler against the baseline.
Comparison compare_arms(const Experiment& experiment, std::span<const Sample> runs,
                        std::size_t profiler);

/// Turns the costs in single bursts into the program's causes, the costliest first.
/// A cause must show in every reference run, and counts only as far as the baseline is slow too.
std::vector<PricedCause> causes_in(const Unprofiled& runs);

/// Keeps the costlier one of each kind, and puts the costliest first.
void add_costliest(std::vector<PricedCause>& causes, std::vector<PricedCause> more);

/// From one trace, which cannot tell the program's causes from the profiler's.
std::vector<PricedCause> causes_in(const GpuWork& work);

}  // namespace cuperturb
