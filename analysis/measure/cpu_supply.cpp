// How the program's threads fared on the CPUs that they were allowed.
#include <algorithm>

#include "analysis/measure/program.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

struct Lifetime {
  Nanoseconds started = 0;
  Nanoseconds last_call = 0;
  bool submits = false;
};

std::map<std::uint32_t, Lifetime> witnessed_lifetimes(const Program& program) {
  std::map<std::uint32_t, Lifetime> lifetimes;
  for (const ProcessTrace* trace : program.witness_traces) {
    for (const ThreadStart& start : trace->threads) {
      lifetimes.try_emplace(start.thread, Lifetime{start.time});
    }
    for (const HostCall& call : trace->timeline.calls) {
      if (const auto known = lifetimes.find(call.thread); known != lifetimes.end()) {
        known->second.last_call = call.end;
        known->second.submits |= is_submit(call) && is_programs_own(call);
      }
    }
  }
  return lifetimes;
}

/// Absent unless the thread was seen wanting a CPU most of the time.
std::optional<double> wait_of_busy_thread(const SampledThread& thread, const Lifetime& life) {
  const auto seen = static_cast<double>(thread.last_seen - life.started);
  const auto waited = static_cast<double>(thread.cpu_wait.value_or(0));
  if (seen < static_cast<double>(thresholds.few_time_slices) ||
      static_cast<double>(thread.cpu_time) + waited < thresholds.busy_thread * seen) {
    return std::nullopt;
  }
  // Samples are sparse, so the share seen so far stands for the rest of its calls.
  return waited / seen *
         static_cast<double>(std::max(thread.last_seen, life.last_call) - life.started);
}

/// The kernel adds up each CPU's time. The threads that want one are held back for the same share
/// of a period as all of them together.
double time_held_back(const CpuQuota& quota, Nanoseconds cpu_time) {
  const auto periods = static_cast<double>(quota.throttled_periods * quota.period);
  const auto throttled = static_cast<double>(quota.throttled);
  const double running = std::min(quota.cpus * periods, static_cast<double>(cpu_time));
  return throttled > 0 ? std::min(throttled, periods * throttled / (throttled + running)) : 0;
}

bool share_a_cpu(const CpuSet& a, const CpuSet& b) {
  return std::ranges::find_first_of(a.cpus(), b.cpus()) != a.cpus().end();
}

}  // namespace

CpuSupply cpu_supply_of(const Program& program, const Supervision& supervision) {
  const std::optional<GpuCondition>& gpu = supervision.gpu;
  const std::map<std::uint32_t, Lifetime> lifetimes = witnessed_lifetimes(program);
  CpuSupply supply;
  if (const auto& quota = supervision.cpu_quota; quota && quota->throttled_periods > 0) {
    const auto length = static_cast<double>(supervision.all_ended - supervision.started);
    supply.throttled_share = time_held_back(*quota, supervision.cpu_time) / length;
    supply.quota = {Reason::quota_of, quota->cpus, quota->throttled_periods};
  }
  std::map<CpuSet, std::vector<double>> waits;
  for (const SampledProcess* process : program.sampled) {
    for (const SampledThread& thread : process->threads) {
      const auto life = lifetimes.find(thread.id);
      if (life == lifetimes.end() || thread.masks.empty()) {
        continue;
      }
      const CpuSet& allowed = thread.masks.back().allowed;
      if (const auto wait = wait_of_busy_thread(thread, life->second)) {
        waits[allowed].push_back(*wait);
      }
      if (life->second.submits && gpu && !gpu->near_cpus.empty() &&
          !share_a_cpu(allowed, gpu->near_cpus)) {
        supply.distance = {Reason::far_from_gpu, allowed, gpu->near_cpus};
      }
    }
  }
  for (const auto& [cpus, of_threads] : waits) {
    const double longest = std::ranges::max(of_threads);
    if (of_threads.size() > cpus.size() && longest > supply.crowded_ns) {
      supply.crowded_ns = longest;
      supply.crowding = {Reason::crowded_cpus, of_threads.size(), cpus};
    }
  }
  return supply;
}

}  // namespace cuperturb
