#include "analysis/report/cause_ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/wording.hpp"
#include "analysis/stats/decision.hpp"

namespace cuperturb {
namespace {

// Of the time of all bursts. It keeps out what happens once, at start-up.
constexpr double least_share_of_all_bursts = 0.02;

template <typename Figure>
double median_of(const Runs& runs, Figure figure) {
  std::vector<double> values;
  for (const Sample* run : runs) {
    values.push_back(figure(*run));
  }
  return median(values);
}

double time_at_work(const GpuWork& work) {
  return static_cast<double>(work.last_wait - work.first_submit);
}

/// How long the traced `group` takes without the recorder.
double untraced_span(const BurstKey& key, const GpuWork& traced, const Runs& baselines) {
  const BurstGroup& group = traced.bursts.at(key);
  return baselines.empty() ? group.host.span : median_of(baselines, [&](const Sample& run) {
    const auto same = run.gpu.bursts.find(key);
    return same != run.gpu.bursts.end()
               ? same->second.host.span / same->second.count * group.count
               : group.host.span * run.gpu.whole.host.span / std::max(traced.whole.host.span, 1.0);
  });
}

Tolls untraced_tolls(const GpuWork& traced, const Runs& baselines) {
  Tolls tolls;
  std::map<CauseKind, double> sums;
  for (const auto& [key, group] : traced.bursts) {
    const double span = group.tolls.empty() ? 0 : untraced_span(key, traced, baselines);
    for (auto [kind, toll] : group.tolls) {
      toll.ns -= std::max(0.0, group.host.span - span);
      if (toll.ns >= least_share_of_a_burst * span) {
        sums[kind] += toll.ns;
        tolls[kind] = toll.ns > tolls[kind].ns ? toll : tolls[kind];
      }
    }
  }
  for (auto& [kind, greatest] : tolls) {
    greatest.ns = sums[kind];
  }
  return tolls;
}

Tolls tolls_in_all(const Unprofiled& runs) {
  Tolls common = untraced_tolls(runs.references.front()->gpu, runs.baselines);
  for (std::size_t index = 1; index < runs.references.size(); ++index) {
    Tolls others = untraced_tolls(runs.references[index]->gpu, runs.baselines);
    for (auto& [kind, toll] : common) {
      toll.ns = std::min(toll.ns, others[kind].ns);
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
  return working_ns - busy.kernel_busy - busy.copy_time;
}

/// Settles whether late threads are owed to their CPUs, and returns what is wrong with those.
std::string blame_cpus(const Unprofiled& runs, double working_ns, Tolls& tolls) {
  Toll& toll = tolls[CauseKind::narrow_affinity];
  // Samples are sparse, and can miss threads that live briefly.
  Runs crowded = runs.baselines;
  std::erase_if(crowded, [](const Sample* run) { return run->cpus.crowding.empty(); });
  const double waited = median_of(crowded, [](auto& run) { return run.cpus.crowded_ns; });
  if (!crowded.empty() && waited >= least_share_of_a_burst * working_ns) {
    toll.ns = std::min(waited, std::max(toll.ns, time_without_gpu(runs, working_ns)));
    tolls.erase(CauseKind::host_bound);
    return crowded.front()->cpus.crowding;
  }
  // How much of the host's slowness is owed to distance, only moving the thread would show.
  const std::string& distance = runs.baselines.front()->cpus.distance;
  toll = distance.empty() ? Toll{} : tolls[CauseKind::host_bound];
  toll.is_likely = true;
  return distance;
}

std::vector<Cause> ranked(const Tolls& tolls, double bursts_ns, double working_ns) {
  std::vector<Cause> causes;
  for (const auto& [kind, toll] : tolls) {
    if (toll.ns > 0 && toll.ns >= least_share_of_all_bursts * bursts_ns) {
      const CauseRule& rule = cause_rule(kind);
      causes.push_back({kind, (toll.is_likely ? "Likely. " : "") + std::string(rule.summary),
                        rule.advice, toll.place, toll.ns,
                        std::min(1.0, toll.ns / std::max(working_ns, 1.0))});
    }
  }
  std::stable_sort(causes.begin(), causes.end(),
                   [](const Cause& a, const Cause& b) { return a.cost_ns > b.cost_ns; });
  return causes;
}

}  // namespace

std::vector<Cause> causes_in(const Unprofiled& runs) {
  if (runs.baselines.empty()) {
    return {};
  }
  const double working_ns = median_of(runs.baselines, [](const Sample& run) {
    return run.gpu.empty() ? run.program_ns.value_or(run.process_ns) : time_at_work(run.gpu);
  });
  Tolls tolls = runs.references.empty() ? Tolls{} : tolls_in_all(runs);
  const std::string cpu_trouble = blame_cpus(runs, working_ns, tolls);
  std::vector<Cause> causes =
      ranked(tolls, median_of(runs.baselines, [](auto& run) { return run.gpu.whole.host.span; }),
             working_ns);
  for (Cause& cause : causes) {
    if (cause.kind == CauseKind::narrow_affinity) {
      cause.summary += fmt::format(" Here {}.", cpu_trouble);
    }
  }
  return causes;
}

std::vector<Cause> causes_in(const GpuWork& work, const std::vector<std::string>& command,
                             const std::string& profiler) {
  Tolls tolls = untraced_tolls(work, {});
  tolls.erase(CauseKind::narrow_affinity);  // That takes the supervisor's samples.
  std::vector<Cause> causes = ranked(tolls, work.whole.host.span, time_at_work(work));
  for (Cause& cause : causes) {
    cause.advice += " " + settling_advice(command, profiler);
  }
  return causes;
}

std::string run_command_text(const std::vector<std::string>& command, const std::string& profiler) {
  return fmt::format("cuperturb run {}-- {}",
                     profiler.empty() ? "" : command_text({"-p", profiler}) + " ",
                     command_text(command));
}

std::string settling_advice(const std::vector<std::string>& command, const std::string& profiler) {
  return "In one trace this may be the program's doing or the profiler's; this settles it: " +
         run_command_text(command, profiler);
}

}  // namespace cuperturb
