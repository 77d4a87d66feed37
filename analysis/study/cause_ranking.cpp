#include <algorithm>

#include <set>
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/experiment.hpp"

namespace cuperturb {
namespace {

/// How long the settled part of the traced `group` takes without the recorder.
double untraced_span(const BurstKey& key, const GpuWork& traced, const Runs& baselines) {
  const Total& own = traced.bursts.at(key).settled;
  return baselines.empty() ? own.ns : median_of(baselines, [&](const Sample* run) {
    const auto same = run->gpu.bursts.find(key);
    if (same != run->gpu.bursts.end() && same->second.settled.count > 0) {
      return same->second.settled.mean_ns() * own.count;
    }
    const Total& all = run->gpu.whole.settled;
    return all.count > 0 ? own.ns * all.mean_ns() / traced.whole.settled.mean_ns() : 0;
  });
}

/// A timeline of a window, or of a run's end, stands for all the settled submits of the baselines.
double scale_to(const Runs& baselines, const Sample& traced) {
  const double own = traced.gpu.whole.settled.count;
  return traced.is_partial && own > 0
             ? median_of(baselines, [](auto* run) { return run->gpu.whole.settled.count; }) / own
             : 1;
}

Costs untraced_costs(const GpuWork& traced, const Runs& baselines) {
  Costs costs;
  std::map<CauseKind, double> sums;
  for (const auto& [key, group] : traced.bursts) {
    const double span = group.costs.empty() ? 0 : untraced_span(key, traced, baselines);
    for (auto [kind, cost] : group.costs) {
      cost.ns -= std::max(0.0, group.settled.ns - span);
      if (cost.ns >= thresholds.cause_share_of_burst * span) {
        sums[kind] += cost.ns;
        costs[kind] = cost.ns > costs[kind].ns ? cost : costs[kind];
      }
    }
  }
  for (auto& [kind, greatest] : costs) {
    greatest.ns = sums[kind];
  }
  return costs;
}

Costs costs_in_all(const Unprofiled& runs) {
  const auto costs_in = [&runs](const Sample& traced) {
    Costs costs = untraced_costs(traced.gpu, runs.baselines);
    for (auto& [kind, cost] : costs) {
      cost.ns *= scale_to(runs.baselines, traced);
    }
    return costs;
  };
  Costs common = costs_in(*runs.references.front());
  for (std::size_t index = 1; index < runs.references.size(); ++index) {
    Costs others = costs_in(*runs.references[index]);
    for (auto& [kind, cost] : common) {
      cost.ns = std::min(cost.ns, others[kind].ns);
    }
  }
  return common;
}

/// All of it for a program without GPU work; zero if no reference shows it.
double time_without_gpu(const Unprofiled& runs, double working_ns) {
  if (runs.references.empty() || runs.references.front()->gpu.whole.count_on_gpu == 0) {
    return runs.baselines.front()->gpu.empty() ? working_ns : 0;
  }
  const GpuTimes& busy = runs.references.front()->gpu.whole.gpu;
  return working_ns -
         scale_to(runs.baselines, *runs.references.front()) * (busy.kernel_busy + busy.copy_time);
}

/// Settles whether late threads are owed to their CPUs, and returns what is wrong with those.
Message blame_cpus(const Unprofiled& runs, double working_ns, Costs& costs) {
  Cost& cost = costs[CauseKind::narrow_affinity];
  // Samples are sparse, and can miss threads that live briefly.
  Runs crowded = runs.baselines;
  std::erase_if(crowded, [](const Sample* run) { return !run->cpus.crowding; });
  const double waited = median_of(crowded, [](const Sample* run) { return run->cpus.crowded_ns; });
  if (!crowded.empty() && waited >= thresholds.cause_share_of_burst * working_ns) {
    cost.ns = std::min(waited, std::max(cost.ns, time_without_gpu(runs, working_ns)));
    costs.erase(CauseKind::host_bound);
    return crowded.front()->cpus.crowding;
  }
  // How much of the host's slowness is owed to distance, only moving the thread would show.
  const Message& distance = runs.baselines.front()->cpus.distance;
  cost = !distance ? Cost{} : costs[CauseKind::host_bound];
  cost.is_likely = true;
  return distance;
}

/// The same for a cgroup's quota, under which threads wait although they have CPUs.
Message blame_quota(const Unprofiled& runs, double working_ns, Costs& costs) {
  const double share =
      median_of(runs.baselines, [](const Sample* run) { return run->cpus.throttled_share; });
  if (share < thresholds.cause_share_of_burst) {
    return {};
  }
  const double held = std::min(share, 1.0) * working_ns;
  const double idle = time_without_gpu(runs, working_ns);
  costs[CauseKind::cpu_quota] = {.ns = runs.references.empty() ? held : std::min(held, idle),
                                 .is_likely = runs.references.empty() && idle == 0};
  costs.erase(CauseKind::narrow_affinity);
  return std::ranges::max(runs.baselines, {}, [](auto* run) { return run->cpus.throttled_share; })
      ->cpus.quota;
}

std::vector<PricedCause> ranked(const Costs& costs, double bursts_ns, double working_ns) {
  std::vector<PricedCause> causes;
  for (const auto& [kind, cost] : costs) {
    if (cost.ns > 0 && cost.ns >= thresholds.cause_share_of_all * bursts_ns) {
      causes.push_back({kind, cost.place, cost.ns,
                        std::min(1.0, cost.ns / std::max(working_ns, 1.0)), cost.is_likely});
    }
  }
  std::ranges::stable_sort(causes, std::greater<>{}, &PricedCause::cost_ns);
  return causes;
}

}  // namespace

void add_costliest(std::vector<PricedCause>& causes, std::vector<PricedCause> more) {
  append(causes, std::move(more));
  std::ranges::stable_sort(causes, std::greater<>{}, &PricedCause::cost_ns);
  std::set<CauseKind> seen;
  // Where launches block, copies cannot but run alone.
  if (std::ranges::count(causes, CauseKind::launch_blocking, &PricedCause::kind) > 0) {
    seen.insert(CauseKind::copy_bound);
  }
  std::erase_if(causes,
                [&seen](const PricedCause& cause) { return !seen.insert(cause.kind).second; });
}

std::vector<PricedCause> causes_in(const Unprofiled& runs) {
  if (runs.baselines.empty()) {
    return {};
  }
  const double working_ns = median_of(runs.baselines, [](const Sample* run) {
    return run->gpu.empty() ? run->program_ns.value_or(run->process_ns) : run->gpu.settled_time();
  });
  Costs costs = runs.references.empty() ? Costs{} : costs_in_all(runs);
  const Message cpu_trouble = blame_cpus(runs, working_ns, costs);
  const Message quota = blame_quota(runs, working_ns, costs);
  std::vector<PricedCause> causes = ranked(
      costs, median_of(runs.baselines, [](const Sample* run) { return run->gpu.whole.settled.ns; }),
      working_ns);
  for (PricedCause& cause : causes) {
    if (cause.kind == CauseKind::narrow_affinity) {
      cause.detail = cpu_trouble;
    } else if (cause.kind == CauseKind::cpu_quota) {
      cause.detail = quota;
    }
  }
  return causes;
}

std::vector<PricedCause> causes_in(const GpuWork& work) {
  Costs costs = untraced_costs(work, {});
  costs.erase(CauseKind::narrow_affinity);  // That takes the supervisor's samples.
  return ranked(costs, work.whole.settled.ns, work.settled_time());
}

}  // namespace cuperturb
