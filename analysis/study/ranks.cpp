// From a verdict for each rank to one for the job. What is found on any rank is found, and what is
// open on any is open. Each result is that of its worst rank, and lists the others.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/checks/check.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/stored_experiment.hpp"

namespace cuperturb {
namespace {

double size_of_change(const Verdict& verdict) {
  // A change of speed may show in a printed metric alone.
  const bool is_speed =
      verdict.kind == FindingKind::slowdown || verdict.kind == FindingKind::speedup;
  if (verdict.program_cost && !is_speed) {
    return *verdict.program_cost;
  }
  double largest = 0;
  for (const Evidence& evidence : verdict.evidence) {
    largest = std::max(largest, evidence.ratio > 0 ? std::abs(std::log(*evidence.ratio)) : 0);
  }
  return largest;
}

/// A rank without the profiler can only have been held up by one with it.
auto badness(const Verdict& verdict) {
  // Scripts often profile one rank alone. The others were cleared of all but a profiler.
  const bool is_open = verdict.status == Status::inconclusive &&
                       verdict.reason.reason != Reason::no_sign_of_profiler;
  return std::tuple(verdict.status == Status::found && !verdict.is_harmless,
                    verdict.status == Status::found, is_open, verdict.status == Status::ruled_out,
                    verdict.is_profiled, size_of_change(verdict));
}

/// `by_rank` holds the same checks for each rank.
std::vector<Verdict> combine_ranks(const std::vector<std::vector<Verdict>>& by_rank) {
  std::vector<Verdict> combined;
  for (std::size_t check = 0; check < by_rank.at(0).size(); ++check) {
    auto ranks = transformed(by_rank, [check](auto& verdicts) { return verdicts.at(check); });
    Verdict& worst = combined.emplace_back(std::ranges::max(ranks, {}, badness));
    for (const Verdict& own : ranks) {
      worst.needs_more_rounds |= own.status == worst.status && own.needs_more_rounds;
    }
    worst.ranks = std::move(ranks);
  }
  return combined;
}

/// Also leaves open what was not found, if the rank has no result in some of its `runs`.
void assign_to_rank(std::vector<Verdict>& verdicts, std::span<const Sample> runs, int rank,
                    const Ranks& ranks) {
  const auto missing = std::ranges::count_if(runs, [](const Sample& run) {
    return run.is_missing && (run.arm.role == Role::baseline || run.arm.role == Role::profiled);
  });
  for (Verdict& verdict : verdicts) {
    if (missing > 0 && verdict.status != Status::found) {
      verdict = {.reason = {Reason::rank_left_no_result, missing}, .kind = verdict.kind};
    }
    verdict.rank = rank;
    verdict.is_profiled = ranks.is_profiled(rank);
  }
}

Study study_rank(const Experiment& experiment, std::span<const Sample> runs, int rank) {
  const std::vector<Sample> own_runs = samples_of_rank(runs, rank);
  Study study = study_experiment(experiment_of_rank(experiment, rank), own_runs);
  for (Judgement& judgement : study.judgements) {
    assign_to_rank(judgement.verdicts, own_runs, rank, experiment.ranks);
  }
  for (PricedCause& cause : study.causes) {
    cause.rank = rank;
  }
  ExperimentSummary& summary = study.figures.experiment.value();
  summary.launcher = experiment.ranks.launcher.front();
  summary.ranks = experiment.ranks.count;
  summary.shown_rank = rank;
  return study;
}

/// A rank without the profiler shows what its peers do to it, and nothing of the profiler itself.
void clear_nothing(Study& study) {
  study.figures.experiment.value().is_of_unprofiled_rank = true;
  for (Judgement& judgement : study.judgements) {
    for (Verdict& verdict : judgement.verdicts) {
      if (verdict.status == Status::ruled_out) {
        verdict.status = Status::inconclusive;
        verdict.reason = Reason::rank_not_profiled;
      }
    }
  }
}

/// Of each kind, the one that costs its rank most.
std::vector<PricedCause> costliest_causes(const std::vector<Study>& studies) {
  std::vector<PricedCause> all;
  for (const Study& study : studies) {
    add_costliest(all, study.causes);
  }
  for (PricedCause& cause : all) {
    cause.names_its_rank = true;
  }
  return all;
}

std::vector<Message> warnings_of_ranks(const std::vector<Study>& studies) {
  std::vector<std::pair<Message, std::set<int>>> known;
  for (int rank = 0; rank < std::ssize(studies); ++rank) {
    for (const Message& warning : studies[rank].warnings) {
      const auto same =
          std::ranges::find(known, warning, &std::pair<Message, std::set<int>>::first);
      (same != known.end() ? *same : known.emplace_back(warning, std::set<int>{}))
          .second.insert(rank);
    }
  }
  return transformed(known, [&studies](const auto& entry) {
    const auto& [warning, ranks] = entry;
    return ranks.size() < studies.size() ? Message{Reason::labelled, ranks, warning} : warning;
  });
}

std::vector<Verdict> judge_ranks(const Experiment& experiment, std::span<const Sample> runs,
                                 std::size_t profiler) {
  std::vector<std::vector<Verdict>> by_rank;
  for (int rank = 0; rank < experiment.ranks.count; ++rank) {
    const std::vector<Sample> own_runs = samples_of_rank(runs, rank);
    by_rank.push_back(
        judge(compare_arms(experiment_of_rank(experiment, rank), own_runs, profiler)));
    assign_to_rank(by_rank.back(), own_runs, rank, experiment.ranks);
  }
  return combine_ranks(by_rank);
}

}  // namespace

bool has_settled(const Experiment& experiment, std::span<const Sample> runs, std::size_t profiler,
                 int round) {
  if (experiment.ranks.exist()) {
    return is_settled(judge_ranks(experiment, runs, profiler), round, experiment);
  }
  const auto settles = [&](std::span<const Sample> samples) {
    return is_settled(judge(compare_arms(experiment, samples, profiler)), round, experiment);
  };
  for (std::size_t part = 0; part < experiment.parts.size(); ++part) {
    if (!settles(samples_of_part(runs, part))) {
      return false;
    }
  }
  return !experiment.parts.empty() || settles(runs);
}

Study study_ranks(const Experiment& experiment, std::span<const Sample> runs,
                  std::optional<int> only_rank) {
  const Ranks& ranks = experiment.ranks;
  if (only_rank && *only_rank >= ranks.count) {
    throw InputError("the experiment has " + std::to_string(ranks.count) +
                     (ranks.count == 1 ? " rank" : " ranks") + ", so there is no rank " +
                     std::to_string(*only_rank));
  }
  if (only_rank) {
    Study study = study_rank(experiment, runs, *only_rank);
    if (!ranks.is_profiled(*only_rank)) {
      clear_nothing(study);
    }
    return study;
  }
  if (ranks.count == 0) {
    return study_experiment(experiment, {});
  }
  std::vector<Study> studies;
  studies.reserve(ranks.count);
  for (int rank = 0; rank < ranks.count; ++rank) {
    studies.push_back(study_rank(experiment, runs, rank));
  }
  // The profiled rank that took part in the most rounds stands for all in the details.
  Study whole = *std::ranges::max_element(studies, {}, [&ranks](const Study& study) {
    const ExperimentSummary& summary = study.figures.experiment.value();
    return std::pair(summary.rounds, ranks.is_profiled(summary.shown_rank.value()));
  });
  for (std::size_t profiler = 0; profiler < whole.judgements.size(); ++profiler) {
    const auto by_rank = transformed(
        studies, [profiler](Study& study) { return study.judgements[profiler].verdicts; });
    whole.judgements[profiler].profiler = experiment.profilers[profiler];
    whole.judgements[profiler].verdicts = combine_ranks(by_rank);
  }
  whole.causes = costliest_causes(studies);
  whole.warnings = warnings_of_ranks(studies);
  return whole;
}

}  // namespace cuperturb
