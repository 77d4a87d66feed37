// The program takes much more memory, on the host or on the GPU.
#include <functional>
#include <set>
#include "analysis/checks/check.hpp"
#include "analysis/checks/proof.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

struct Growth {
  Message subject;
  Evidence peak;
  std::optional<double> bytes_per_step;
  std::size_t hits = 0;   ///< The pairs in which it is large.
  double least_seen = 0;  ///< Any growth from this on would have counted.

  [[nodiscard]] double bytes() const { return peak.profiled.value() - peak.baseline.value(); }
};

using Reading = std::function<std::optional<MemoryUse>(const Memory&)>;

/// Absent if no pair has both readings.
std::optional<Growth> growth_in(const Comparison& comparison, const Reading& read, Message subject,
                                Evidence peak) {
  std::vector<Paired> peaks;
  std::vector<double> rates;
  Growth growth{std::move(subject), std::move(peak), {}};
  for (const RunPair& pair : comparison.arms.pairs) {
    const auto plain = read(pair.baseline->memory);
    const auto watched = read(pair.profiled->memory);
    if (!plain || !watched) {
      continue;
    }
    peaks.push_back({plain->peak_bytes, watched->peak_bytes});
    const double least =
        std::max(thresholds.memory_growth_bytes, comparison.threshold() * plain->peak_bytes) +
        plain->unseen_bytes;
    growth.least_seen = std::max(growth.least_seen, least);
    const double footprint = plain->bytes_at_start && watched->bytes_at_start
                                 ? std::clamp(*watched->bytes_at_start - *plain->bytes_at_start,
                                              0.0, thresholds.profiler_footprint_bytes)
                                 : 0;
    growth.hits += watched->peak_bytes - plain->peak_bytes - footprint >= least ? 1 : 0;
    if (plain->bytes_per_step && watched->bytes_per_step) {
      rates.push_back(*watched->bytes_per_step - *plain->bytes_per_step);
    }
  }
  if (peaks.empty()) {
    return std::nullopt;
  }
  growth.peak.baseline = median(transformed(peaks, &Paired::baseline));
  growth.peak.profiled = median(transformed(peaks, &Paired::profiled));
  growth.peak.ratio = *growth.peak.profiled / std::max(*growth.peak.baseline, 1.0);
  growth.peak.rounds = static_cast<int>(peaks.size());
  growth.bytes_per_step = rates.empty() ? std::nullopt : std::optional(median(rates));
  return growth;
}

/// Of the process that grows most, and of the GPU.
std::vector<Growth> growths_in(const Comparison& comparison) {
  std::vector<Growth> growths;
  for (const auto& entry : comparison.arms.pairs.front().baseline->memory.host) {
    const auto read = [&name = entry.first](const Memory& memory) {
      return memory.host.contains(name) ? std::optional(memory.host.at(name)) : std::nullopt;
    };
    const auto growth =
        growth_in(comparison, read, {Reason::host_memory_of, process_named(entry.first)},
                  {.metric = "host memory", .unit = "bytes", .source = "supervisor"});
    if (growth && (growths.empty() || growth->bytes() > growths.front().bytes())) {
      growths = {*growth};
    }
  }
  // The GPU's figure includes whatever other programs take.
  const bool has_gpu_alone = comparison.holds_in_all_pairs([](const Sample& run) {
    return run.gpu_condition.value_or(GpuCondition{}).other_processes.value_or(0) == 0;
  });
  const auto growth = growth_in(comparison, &Memory::gpu, Reason::gpu_memory,
                                {.metric = "GPU memory", .unit = "bytes", .source = "witness"});
  if (growth && (has_gpu_alone || growth->peak.rounds > 2)) {
    growths.push_back(*growth);
  }
  return growths;
}

Verdict found_growth(const Growth& growth) {
  // Less is the sampler's rounding.
  constexpr double least_rate = 1024;
  const bool has_rate = growth.bytes_per_step >= least_rate;
  Verdict verdict =
      found({Reason::described, growth.subject, growth.peak.baseline.value(),
             growth.peak.profiled.value(),
             has_rate ? Message{Reason::for_each_step, *growth.bytes_per_step} : Message{}});
  add_evidence(verdict, growth.peak);
  if (has_rate) {
    verdict.evidence.push_back({.metric = "memory added by a step",
                                .unit = "bytes",
                                .profiled = growth.bytes_per_step,
                                .rounds = growth.peak.rounds,
                                .source = growth.peak.source});
  }
  return verdict;
}

Verdict judge_memory_growth(const Comparison& comparison) {
  const std::vector<Growth> growths = growths_in(comparison);
  if (growths.empty()) {
    return not_applicable(Reason::memory_unknown);
  }
  const Growth& worst = *std::ranges::max_element(
      growths, {}, [](const Growth& each) { return std::pair(each.hits, each.bytes()); });
  if (worst.hits == 0) {
    return ruled_out(
        {Reason::described, std::ranges::max(growths, {}, &Growth::least_seen).least_seen});
  }
  if (!repeats(worst.hits, worst.peak.rounds)) {
    return lacking_rounds({Reason::memory_varies, worst.hits, worst.peak.rounds});
  }
  Verdict verdict = found_growth(worst);
  for (const Growth& other : growths) {
    if (&other != &worst && other.hits > 0) {
      add_evidence(verdict, other.peak);
    }
  }
  return verdict;
}

}  // namespace

constexpr Check memory_growth_check{
    .kind = FindingKind::memory_growth,
    .judge = judge_memory_growth,
    .needs = Needs::a_finished_pair,
    .works_on = on_runs,
    .wording = {
        .deed = "makes your program take more memory",
        .state = "the program takes more memory",
        .letter = 'M',
        .found = "{} grows from {:bytes} to {:bytes}{}.",
        .ruled_out =
            "Beyond what the profiler takes to start, peak memory grows by less than {:bytes}.",
        .advice = "Profile a few steps, not the whole run: most profilers keep their "
                  "records in the program until they stop."}};

}  // namespace cuperturb
