#include "analysis/study/upgrade/pairing.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/checks/regression.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/names.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/upgrade/kinship.hpp"

namespace cuperturb {
namespace {

/// One workload, or one profiler on it, in each result of a side that has it.
using WorkloadVisits = std::vector<const WorkloadResult*>;
using ProfilerVisits = std::vector<const ProfilerResult*>;

/// With a profiler, it is a gap in what is known of its interference.
JudgedChange& add_gap(Pairing& pairing, const std::string& workload, const std::string& profiler,
                      const std::string& subject, Message reason,
                      Status status = Status::inconclusive,
                      FindingKind kind = FindingKind::missing) {
  JudgedChange& gap = pairing.gaps.emplace_back(kind, status, subject, std::move(reason));
  gap.question = profiler.empty() ? Question::program : Question::interference;
  gap.workload = workload;
  gap.profiler = profiler;
  return gap;
}

const Series* series_like(const std::vector<Series>& all, Measure measure,
                          const std::string& name) {
  // A call is the same one even if it is now made more or less often.
  const auto plain = [](Measure each) {
    return each == Measure::setup_call ? Measure::call : each;
  };
  const auto series = std::ranges::find_if(all, [&](const Series& each) {
    return plain(each.measure) == plain(measure) && each.name == name;
  });
  return series == all.end() ? nullptr : &*series;
}

bool is_printed(const Series& series) {
  return series.measure == Measure::printed_cost || series.measure == Measure::printed_rate;
}

/// Absent if no visit has a series like `after`.
template <typename Visit>
std::optional<Figure> figure_for(FigureKey key, const std::vector<const Visit*>& visits,
                                 std::vector<Series> Visit::*list, const Series& after,
                                 const Kinships& kinships) {
  Figure figure{.key = std::move(key), .after_samples = after.samples, .calls = after.calls};
  std::vector<std::vector<double>> samples;
  for (const Visit* visit : visits) {
    if (const Series* before = series_like(visit->*list, after.measure, after.name)) {
      append(figure.before_samples, samples.emplace_back(before->samples));
      figure.host_share = before->host_share;
    }
  }
  if (samples.empty()) {
    return std::nullopt;
  }
  figure.shift = kinships.is_trial() ? shift_in_rounds(samples.front(), after.samples)
                                     : shift_between(samples, after.samples);
  kinships.mark(figure.shift, figure.key.workload);
  return figure;
}

/// Libraries pick other kernels and calls from one version to the next, so only the loss of all of
/// them means that evidence is missing. Returns how many were replaced in that way.
std::size_t note_lacking_figures(Pairing& pairing, Reason lack, const WorkloadVisits& side,
                                 const WorkloadResult& other) {
  std::set<std::string> names;
  bool has_a_metric = false;
  std::size_t replaced = 0;
  for (const Series& series : other.series) {
    const Measure measure = series.measure;
    const auto has_it = [&](const WorkloadResult* each) {
      return series_like(each->series, measure, series.name) != nullptr;
    };
    // Launches that block have no cost of their own, and earlier results have no steps.
    if (measure == Measure::launch_cost || series.name == step_metric ||
        std::ranges::any_of(side, has_it)) {
      continue;
    }
    const bool is_replaceable =
        measure == Measure::kernel || measure == Measure::call || measure == Measure::setup_call;
    const bool is_kind_left = std::ranges::any_of(side, [measure](const WorkloadResult* each) {
      return std::ranges::count(each->series, measure, &Series::measure) > 0;
    });
    // A bundled workload uses no library, so the calls that it repeats are always the same.
    if (is_replaceable && is_kind_left && (measure != Measure::call || !other.command.empty())) {
      ++replaced;
    } else {
      const bool lacks_all = measure == Measure::curve_point || (is_replaceable && !is_kind_left);
      names.insert(lacks_all || series.name.empty() ? traits_of(measure).label : series.name);
      has_a_metric |= is_printed(series);
    }
  }
  if (!names.empty()) {
    add_gap(pairing, other.name, "", "figures", {lack, quotations({names.begin(), names.end()})})
        .remedy = has_a_metric ? Reason::check_the_pattern : Reason::none;
  }
  return replaced;
}

/// The probe runs none of the driver's code. Totals stay as they are, so a driver that slows the
/// whole host still shows. If a call lacks a run, it is not known which.
void adjust_calls(std::span<Figure> figures, const WorkloadResult& before,
                  const WorkloadResult& after) {
  std::vector<Shift*> shifts;
  std::vector<LogRatios> calls;
  for (Figure& figure : figures) {
    const std::size_t rounds = figures.front().after_samples.size();
    if (figure.key.measure == Measure::call && figure.before_samples.size() == rounds &&
        figure.after_samples.size() == rounds) {
      shifts.push_back(&figure.shift);
      calls.push_back(log_ratios_of(figure.before_samples, figure.after_samples));
    }
  }
  const LogRatios probes = before.host_probes.size() == after.host_probes.size()
                               ? log_ratios_of(before.host_probes, after.host_probes)
                               : LogRatios{};
  for (std::size_t index = 0; index < calls.size(); ++index) {
    if (const auto adjusted = adjusted_for(probes, calls[index])) {
      narrow(*shifts[index], *adjusted);
    }
    shifts[index]->own = adjusted_for_others(calls, index);
  }
}

void pair_figures(Pairing& pairing, const WorkloadVisits& visits, const WorkloadResult& after,
                  const Kinships& kinships) {
  pairing.cells.emplace(after.name, "");
  const std::size_t earlier_figures = pairing.figures.size();
  for (const Series& series : after.series) {
    if (auto figure = figure_for({after.name, "", series.measure, series.name}, visits,
                                 &WorkloadResult::series, series, kinships)) {
      pairing.figures.push_back(std::move(*figure));
    }
  }
  const WorkloadResult& latest = *visits.back();
  if (kinships.is_trial()) {
    adjust_calls(std::span(pairing.figures).subspan(earlier_figures), latest, after);
  }
  if (const auto replaced = note_lacking_figures(pairing, Reason::after_lacks, {&after}, latest)) {
    pairing.warnings.emplace_back(Reason::kernels_replaced, after.name, replaced);
  }
  note_lacking_figures(pairing, Reason::before_lacks, visits, after);
  if (latest.command != after.command) {
    pairing.warnings.emplace_back(Reason::commands_differ, latest.command, after.command);
  }
}

/// A program that does less is not faster. Between days it may be the program that was changed.
void pair_work(Pairing& pairing, const WorkloadResult& before, const WorkloadResult& after,
               bool is_trial) {
  if (before.submits.empty() || after.submits.empty()) {
    return;
  }
  const auto lies_above = [](const std::vector<double>& more, const std::vector<double>& fewer) {
    return std::ranges::min(more) > (1 + thresholds.other_work) * std::ranges::max(fewer);
  };
  if (lies_above(before.submits, after.submits) || lies_above(after.submits, before.submits)) {
    const bool is_drivers = is_trial && std::min(before.submits.size(), after.submits.size()) >=
                                            thresholds.trial_rounds / 2U;
    add_gap(pairing, after.name, "", "submits",
            {Reason::submits_changed, median(before.submits), median(after.submits)},
            is_drivers ? Status::found : Status::inconclusive, FindingKind::work_change);
  }
}

/// So few rounds were not what the user asked for.
void note_unfinished_trial(Pairing& pairing, const WorkloadResult& after) {
  const auto stop = stop_reason_names.find(after.stop_reason);
  const std::size_t rounds = after.series.empty() ? 0 : after.series.front().samples.size();
  if ((stop == StopReason::interrupted || stop == StopReason::unfinished) &&
      std::cmp_less(rounds, thresholds.trial_rounds)) {
    add_gap(pairing, after.name, "", "rounds", {Reason::trial_unfinished, rounds});
  }
}

void pair_causes(Pairing& pairing, const WorkloadVisits& visits, const WorkloadResult& after) {
  for (const Cause& cause : after.causes) {
    double before_ns = 0;
    for (const WorkloadResult* visit : visits) {
      const auto known = std::ranges::find(visit->causes, cause.kind, &Cause::kind);
      before_ns = std::max(before_ns, known == visit->causes.end() ? 0 : known->cost_ns);
    }
    if (cause.cost_ns > before_ns) {
      pairing.causes.push_back({after.name, cause, before_ns == 0, cause.cost_ns - before_ns});
    }
  }
}

ProfilerVisits visits_under(const WorkloadVisits& side, const std::string& name) {
  ProfilerVisits visits;
  for (const WorkloadResult* visit : side) {
    if (const ProfilerResult* profiler = item_named(visit->profilers, name)) {
      visits.push_back(profiler);
    }
  }
  return visits;
}

bool never_ends(const ProfilerResult& profiler) {
  return std::ranges::any_of(profiler.verdicts, [](const StoredVerdict& verdict) {
    return verdict.status == Status::found && is_failure_kind(verdict.kind);
  });
}

/// A side needs the profiler's verdicts, and the ratios that tell if a cost has grown. Runs that
/// hang or crash leave no ratios.
void note_lacking_checks(Pairing& pairing, const WorkloadVisits& visits,
                         const WorkloadResult& after, const std::string& profiler) {
  const ProfilerVisits earlier = visits_under(visits, profiler);
  const ProfilerVisits later = visits_under({&after}, profiler);
  const auto has_ratios = [](const ProfilerResult* each) { return !each->ratios.empty(); };
  const bool needs_ratios =
      std::ranges::any_of(earlier, has_ratios) || std::ranges::any_of(later, has_ratios);
  const auto has_checks = [&](const ProfilerResult* each) {
    return !each->verdicts.empty() && (!needs_ratios || has_ratios(each) || never_ends(*each));
  };
  if (std::ranges::none_of(later, has_checks)) {
    add_gap(pairing, after.name, profiler, "checks", Reason::after_lacks_checks);
  } else if (std::ranges::none_of(earlier, has_checks)) {
    add_gap(pairing, after.name, profiler, "checks", Reason::before_lacks_checks);
  }
}

/// The ratio in which a kind of finding shows its cost; null if there is none.
const Series* cost_of_kind(const ProfilerResult& profiler, FindingKind kind) {
  const bool is_in_bursts = is_lost_overlap(kind) || kind == FindingKind::blocking_launch ||
                            kind == FindingKind::starvation || kind == FindingKind::kernel_time;
  const std::vector<Series>& ratios = profiler.ratios;
  return is_in_bursts                           ? series_like(ratios, Measure::bursts, "")
         : kind == FindingKind::slowdown        ? series_like(ratios, Measure::program_time, "")
         : kind == FindingKind::launch_overhead ? series_like(ratios, Measure::launch_cost, "")
                                                : nullptr;
}

/// What any visit found is known, and what any settled is settled.
StoredVerdict most_telling(const ProfilerVisits& visits, FindingKind kind) {
  const auto merit = [](const StoredVerdict& verdict) {
    return std::tuple(verdict.status == Status::found, verdict.status != Status::inconclusive,
                      verdict.needs_more_rounds);
  };
  StoredVerdict best{kind};
  for (const ProfilerResult* visit : visits) {
    const auto verdict = std::ranges::find(visit->verdicts, kind, &StoredVerdict::kind);
    if (verdict != visit->verdicts.end() && merit(*verdict) >= merit(best)) {
      best = *verdict;
    }
  }
  return best;
}

void pair_checks(Pairing& pairing, const std::string& workload, const ProfilerVisits& visits,
                 const ProfilerResult& after, const Kinships* kinships) {
  const bool with_timings = kinships != nullptr;
  if (with_timings) {
    pairing.cells.emplace(workload, after.name);
  }
  for (const StoredVerdict& verdict : after.verdicts) {
    const bool is_open = verdict.status == Status::inconclusive;
    // What a hang or a crash leaves open is told with it.
    if (verdict.kind == FindingKind::speedup || (is_open && never_ends(after)) ||
        (!with_timings && !is_categorical(verdict.kind) && !is_lost_overlap(verdict.kind))) {
      continue;
    }
    const StoredVerdict before = most_telling(visits, verdict.kind);
    // An earlier cuperturb lacks some checks, or could not make them.
    const bool is_new_check = verdict.kind == FindingKind::memory_growth &&
                              before.status != Status::found && before.status != Status::ruled_out;
    if (is_new_check || verdict.is_harmless) {
      continue;
    }
    if (before.status == Status::found || verdict.status == Status::found || is_open) {
      pairing.checks.push_back({workload, after.name, before, verdict});
      if (const Series* ratios = cost_of_kind(after, verdict.kind);
          ratios != nullptr && with_timings) {
        pairing.checks.back().ratio =
            figure_for({workload, after.name, ratios->measure, ""}, visits, &ProfilerResult::ratios,
                       *ratios, *kinships);
      }
    }
  }
}

/// Without `kinships`, no timings are compared.
void pair_workload(Pairing& pairing, const std::string& name, std::span<const SmallResult> before,
                   const SmallResult& after, const Kinships* kinships) {
  using State = WorkloadResult::State;
  WorkloadVisits visits;
  const WorkloadResult* earlier = nullptr;
  for (const SmallResult& visit : before) {
    earlier = item_named(visit.workloads, name);
    if (earlier != nullptr && earlier->state == State::measured) {
      visits.push_back(earlier);
    }
  }
  const bool failed_before =
      visits.empty() && earlier != nullptr && earlier->state == State::failed;
  const WorkloadResult* const later = item_named(after.workloads, name);
  const auto add_failure = [&](Message reason, Direction direction) {
    add_gap(pairing, name, "", "workload", std::move(reason), Status::found,
            FindingKind::workload_failed)
        .direction = direction;
  };
  if (later == nullptr || later->state == State::missing) {
    add_gap(pairing, name, "", "workload",
            {Reason::workload_gone, later == nullptr ? "" : " " + later->problem}, Status::found);
  } else if (later->state == State::failed) {
    add_failure({failed_before ? Reason::still_fails : Reason::fails_now, later->problem},
                failed_before ? Direction::same : Direction::appeared);
  } else if (failed_before) {
    add_failure(Reason::runs_now, Direction::fixed);
  } else if (visits.empty()) {
    add_gap(pairing, name, "", "workload", Reason::workload_new);
  } else {
    for (const std::string& profiler : after.profilers) {
      if (std::ranges::count(before.back().profilers, profiler) > 0) {
        note_lacking_checks(pairing, visits, *later, profiler);
      }
    }
    if (kinships != nullptr) {
      pair_figures(pairing, visits, *later, *kinships);
      pair_work(pairing, *visits.back(), *later, kinships->is_trial());
      pair_causes(pairing, visits, *later);
    }
    if (kinships != nullptr && kinships->is_trial()) {
      note_unfinished_trial(pairing, *later);
    }
    for (const ProfilerResult& profiler : later->profilers) {
      if (const ProfilerVisits under = visits_under(visits, profiler.name); !under.empty()) {
        pair_checks(pairing, name, under, profiler, kinships);
      }
    }
  }
}

void note_lacking_profilers(Pairing& pairing, const SmallResult& has, const SmallResult& lacks,
                            Reason reason, Status status) {
  for (const std::string& name : has.profilers) {
    if (std::ranges::count(lacks.profilers, name) == 0) {
      add_gap(pairing, "", name, "profiler", reason, status);
    }
  }
}

/// Those that were asked for, and that no workload of either side has.
void note_unmatched_metrics(Pairing& pairing, const SmallResult& before, const SmallResult& after) {
  std::set<std::string> names = before.metrics;
  names.insert(after.metrics.begin(), after.metrics.end());
  for (const SmallResult* side : {&before, &after}) {
    for (const WorkloadResult& workload : side->workloads) {
      for (const Series& series : workload.series) {
        if (is_printed(series)) {
          names.erase(series.name);
        }
      }
    }
  }
  for (const std::string& name : names) {
    add_gap(pairing, "", "", name, {Reason::metric_on_no_side, name}).remedy =
        Reason::check_the_pattern;
  }
}

}  // namespace

std::size_t weight_of(const FigureKey& figure) {
  return is_timed_call(figure) ? thresholds.call_weight : 1;
}

std::size_t Pairing::comparisons() const {
  std::size_t count = checks.size();
  for (const Figure& figure : figures) {
    count += weight_of(figure.key);
  }
  return count;
}

Pairing pair_results(std::span<const SmallResult> before, const SmallResult& after) {
  Pairing pairing;
  if (!after.failure.empty()) {
    add_gap(pairing, "", "", "all workloads", {Reason::nothing_ran_after, after.failure},
            Status::found, FindingKind::workload_failed);
    return pairing;
  }
  const SmallResult& latest = before.back();
  if (latest.workloads.empty()) {
    add_gap(pairing, "", "", "all workloads", {Reason::nothing_ran_before, latest.failure});
    return pairing;
  }
  pair_settings(pairing, before, after);
  const auto other_gpu = std::ranges::find_if(before, [&after](const SmallResult& visit) {
    return value_in(visit.setting, "gpu") != value_in(after.setting, "gpu");
  });
  if (other_gpu != before.end()) {
    add_gap(pairing, "", "", "timings",
            {Reason::gpu_replaced, gpu_model_of(other_gpu->setting), gpu_model_of(after.setting)});
  }
  note_lacking_profilers(pairing, latest, after, Reason::profiler_gone, Status::found);
  note_lacking_profilers(pairing, after, latest, Reason::profiler_new, Status::inconclusive);
  note_unmatched_metrics(pairing, latest, after);
  const Kinships kinships = kinships_of(pairing, before, after);
  std::set<std::string> paired;
  for (const SmallResult* side : {&latest, &after}) {
    for (const WorkloadResult& workload : side->workloads) {
      if (paired.insert(workload.name).second) {
        pair_workload(pairing, workload.name, before, after,
                      other_gpu == before.end() ? &kinships : nullptr);
      }
    }
  }
  if (before.size() > 1) {
    pool_deviations(pairing.figures);
  }
  return pairing;
}

}  // namespace cuperturb
