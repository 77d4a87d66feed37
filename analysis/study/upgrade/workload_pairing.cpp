#include "analysis/study/upgrade/workload_pairing.hpp"

#include <fmt/format.h>

#include "analysis/study/upgrade/lost_evidence.hpp"

namespace cuperturb {
namespace {

/// Absent if no visit has a series like `after`.
template <typename Visit>
std::optional<Figure> figure_for(FigureKey key, const std::vector<const Visit*>& visits,
                                 std::vector<Series> Visit::*list, const Series& after) {
  Figure figure{.key = std::move(key), .shift = {}, .after_samples = after.samples};
  std::vector<std::vector<double>> samples;
  for (const Visit* visit : visits) {
    if (const Series* before = series_like(visit->*list, after.measure, after.name)) {
      samples.push_back(before->samples);
      figure.before_samples.insert(figure.before_samples.end(), before->samples.begin(),
                                   before->samples.end());
      figure.host_share = before->host_share;
    }
  }
  if (samples.empty()) {
    return std::nullopt;
  }
  figure.shift = shift_between(samples, after.samples);
  return figure;
}

std::optional<Measure> measure_of_cost(FindingKind kind) {
  switch (kind) {
    case FindingKind::slowdown:
      return Measure::program_time;
    case FindingKind::launch_overhead:
      return Measure::launch_cost;
    case FindingKind::serialization:
    case FindingKind::overlap_loss:
    case FindingKind::blocking_launch:
    case FindingKind::starvation:
    case FindingKind::kernel_time:
      return Measure::bursts;
    default:
      return std::nullopt;
  }
}

/// What any visit found is known, and what any settled is settled.
StoredVerdict most_telling(const std::vector<const ProfilerResult*>& visits, FindingKind kind) {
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

class WorkloadPairer {
 public:
  WorkloadPairer(Pairing& pairing, std::vector<const WorkloadResult*> visits,
                 const WorkloadResult& after)
      : pairing_(pairing), visits_(std::move(visits)), after_(after) {}

  void pair_figures() {
    pairing_.cells.emplace(after_.name, "");
    for (const Series& series : after_.series) {
      if (auto figure = figure_for({after_.name, "", series.measure, series.name}, visits_,
                                   &WorkloadResult::series, series)) {
        pairing_.figures.push_back(std::move(*figure));
      }
    }
    note_one_sided_figures(pairing_, visits_, after_);
    if (visits_.back()->command != after_.command) {
      pairing_.warnings.push_back(fmt::format("The commands differ: {} before, {} after.",
                                              visits_.back()->command, after_.command));
    }
  }

  void pair_causes() {
    for (const Cause& cause : after_.causes) {
      double before_ns = 0;
      for (const WorkloadResult* visit : visits_) {
        const auto known = std::ranges::find(visit->causes, cause.kind, &Cause::kind);
        before_ns = std::max(before_ns, known == visit->causes.end() ? 0 : known->cost_ns);
      }
      if (cause.cost_ns > before_ns) {
        pairing_.causes.push_back({after_.name, cause, before_ns == 0, cause.cost_ns - before_ns});
      }
    }
  }

  void pair_checks(const ProfilerResult& after, bool with_timings) {
    std::vector<const ProfilerResult*> visits;
    for (const WorkloadResult* visit : visits_) {
      if (const ProfilerResult* profiler = item_named(visit->profilers, after.name)) {
        visits.push_back(profiler);
      }
    }
    if (visits.empty()) {
      return;
    }
    if (with_timings) {
      pairing_.cells.emplace(after_.name, after.name);
    }
    for (const StoredVerdict& verdict : after.verdicts) {
      // What a hang or a crash leaves open is told with it.
      if (verdict.kind == FindingKind::speedup ||
          (verdict.status == Status::inconclusive && never_ends(after)) ||
          (!with_timings && !is_categorical(verdict.kind) && !is_lost_overlap(verdict.kind))) {
        continue;
      }
      CheckPair check{after_.name, after.name, most_telling(visits, verdict.kind), verdict};
      if (check.before.status != Status::found && verdict.status != Status::found &&
          verdict.status != Status::inconclusive) {
        continue;
      }
      const auto measure = with_timings ? measure_of_cost(verdict.kind) : std::nullopt;
      if (const Series* ratios = measure ? series_like(after.ratios, *measure, "") : nullptr) {
        check.ratio = figure_for({after_.name, after.name, *measure, ""}, visits,
                                 &ProfilerResult::ratios, *ratios);
      }
      pairing_.checks.push_back(std::move(check));
    }
  }

 private:
  Pairing& pairing_;
  std::vector<const WorkloadResult*> visits_;
  const WorkloadResult& after_;
};

}  // namespace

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

bool never_ends(const ProfilerResult& profiler) {
  return std::ranges::any_of(profiler.verdicts, [](const StoredVerdict& verdict) {
    return verdict.status == Status::found &&
           (verdict.kind == FindingKind::hang || verdict.kind == FindingKind::crash);
  });
}

bool is_categorical(FindingKind kind) {
  return kind == FindingKind::hang || kind == FindingKind::crash ||
         kind == FindingKind::work_change || kind == FindingKind::affinity ||
         kind == FindingKind::blocking_launch;
}

bool is_lost_overlap(FindingKind kind) {
  return kind == FindingKind::serialization || kind == FindingKind::overlap_loss;
}

void pair_measured_workload(Pairing& pairing, std::vector<const WorkloadResult*> visits,
                            const WorkloadResult& after, bool with_timings) {
  WorkloadPairer pairer(pairing, std::move(visits), after);
  if (with_timings) {
    pairer.pair_figures();
    pairer.pair_causes();
  }
  for (const ProfilerResult& profiler : after.profilers) {
    pairer.pair_checks(profiler, with_timings);
  }
}

}  // namespace cuperturb
