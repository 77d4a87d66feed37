#include "analysis/checks/match/burst_match.hpp"

#include <algorithm>
#include <functional>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// Picks the same group from any run's work; null if the run has none such.
using Selector = std::function<const BurstGroup*(const GpuWork&)>;

Selector by_key(const BurstKey& key) {
  return [key](const GpuWork& work) {
    const auto found = work.bursts.find(key);
    return found == work.bursts.end() ? nullptr : &found->second;
  };
}

Selector as_a_whole(Signature content) {
  return [content](const GpuWork& work) {
    return !work.empty() && work.whole_content == content ? &work.whole : nullptr;
  };
}

HostTimes mean_host_times(const BurstGroup& group) {
  HostTimes mean;
  mean.add(group.host, 1.0 / group.count);
  return mean;
}

std::optional<GpuTimes> mean_gpu_times(const BurstGroup* group) {
  if (group == nullptr || group->count_on_gpu == 0) {
    return std::nullopt;
  }
  GpuTimes mean;
  mean.add(group->gpu, 1.0 / group->count_on_gpu);
  return mean;
}

std::optional<MatchedBurst> match_one(const Arms& arms, const Selector& select) {
  MatchedBurst burst;
  std::vector<double> spans;
  for (const RunPair& pair : arms.pairs) {
    burst.example = select(pair.baseline->gpu);
    burst.profiled_example = select(pair.profiled->gpu);
    if (burst.example == nullptr || burst.profiled_example == nullptr) {
      return std::nullopt;
    }
    const BurstGroup& counted =
        pair.profiled->is_partial ? *burst.profiled_example : *burst.example;
    burst.repeats += counted.count / static_cast<double>(arms.pairs.size());
    burst.rounds.push_back(
        {mean_host_times(*burst.example), mean_host_times(*burst.profiled_example), {}});
    burst.rounds.back().set_profiled_gpu(mean_gpu_times(burst.profiled_example),
                                         pair.profiled->traced.has_value());
    spans.push_back(burst.rounds.back().baseline.span);
  }
  burst.span = median(spans);
  for (const Sample* reference : arms.references) {
    if (const auto times = mean_gpu_times(select(reference->gpu))) {
      burst.references.push_back(*times);
      burst.reference_example = select(reference->gpu);
    }
  }
  // A timeline that lacks some of the kernels would show less of everything.
  for (BurstRound& round : burst.rounds) {
    if (round.profiled_gpu && !burst.references.empty() &&
        round.profiled_gpu->kernels <
            (1 - thresholds.unmatched_share) * burst.references.front().kernels) {
      round.profiled_gpu.reset();
    }
  }
  return burst;
}

/// The smallest share of any run's burst time, after warm-up, that lies in bursts with these keys.
double coverage_of(const Arms& arms, const std::vector<BurstKey>& keys) {
  double least = 1;
  for (const RunPair& pair : arms.pairs) {
    for (const GpuWork* work : {&pair.baseline->gpu, &pair.profiled->gpu}) {
      if (pair.profiled->is_partial && work == &pair.baseline->gpu) {
        continue;
      }
      double covered = 0;
      for (const BurstKey& key : keys) {
        covered += work->bursts.at(key).settled.ns;
      }
      least = std::min(least, covered / std::max(work->whole.settled.ns, 1.0));
    }
  }
  return least;
}

bool repeats_equally(const Arms& arms, const BurstKey& key) {
  const int count = arms.pairs.front().baseline->gpu.bursts.at(key).count;
  return std::all_of(arms.pairs.begin(), arms.pairs.end(), [&](const RunPair& pair) {
    return pair.baseline->gpu.bursts.at(key).count == count &&
           pair.profiled->gpu.bursts.at(key).count == count;
  });
}

}  // namespace

void BurstRound::set_profiled_gpu(const std::optional<GpuTimes>& times, bool is_of_traces) {
  profiled_at_work = times ? std::optional(times->at_work()) : std::nullopt;
  // Two traces are both without the nodes, but a reference run has them.
  profiled_gpu = times && (is_of_traces || times->closed_graph_time == 0) ? times : std::nullopt;
}

double MatchedBurst::profiled_gpu_at_work() const {
  return median_of(rounds,
                   [](const BurstRound& round) { return round.profiled_at_work.value_or(0); });
}

std::optional<double> MatchedBurst::gpu_at_work() const {
  if (const auto reference = mean_reference()) {
    return reference->at_work();
  }
  const double own = profiled_gpu_at_work();
  return own > 0 && own <= (1 + thresholds.recorded_excess) * span ? std::optional(own)
                                                                   : std::nullopt;
}

std::optional<GpuTimes> MatchedBurst::mean_reference() const {
  if (references.empty()) {
    return std::nullopt;
  }
  GpuTimes mean;
  for (const GpuTimes& times : references) {
    mean.add(times, 1.0 / static_cast<double>(references.size()));
  }
  return mean;
}

bool MatchedBurst::queue_stayed_full(const HostTimes& times) const {
  const double launches = example->launches / example->count;
  return launches > thresholds.queue_depth &&
         times.submitting() > (1 + thresholds.span_error) * times.launching &&
         times.waiting > thresholds.queue_depth / 2 * times.span / launches;
}

bool MatchedBurst::has_own_timeline() const {
  return std::all_of(rounds.begin(), rounds.end(),
                     [](const BurstRound& round) { return round.profiled_gpu.has_value(); });
}

BurstMatch match_sums(const GpuWork& before, const GpuWork& after) {
  // How much work there is, in a unit that no profiler changes.
  const auto amount_of = [](const GpuTimes& times) {
    return times.kernels > 0 ? times.kernels : std::max(times.copy_time, 1.0);
  };
  const double scale = amount_of(before.whole.gpu) / amount_of(after.whole.gpu);
  BurstRound round{before.whole.host, {}, GpuTimes{}};
  round.profiled.add(after.whole.host, scale);
  round.profiled_gpu->add(after.whole.gpu, scale);
  return {.bursts = {{.example = &before.whole,
                      .reference_example = &before.whole,
                      .profiled_example = &after.whole,
                      .repeats = 1,
                      .span = before.whole.host.span,
                      .rounds = {round},
                      .references = {before.whole.gpu}}},
          .covers_program = true,
          .is_scaled = true};
}

BurstMatch match_bursts(const Arms& arms) {
  if (arms.pairs.empty()) {
    return {};
  }
  const GpuWork& first = arms.pairs.front().baseline->gpu;
  std::map<BurstKey, MatchedBurst> matched;
  std::vector<BurstKey> common;
  std::vector<BurstKey> identical;
  for (const auto& [key, group] : first.bursts) {
    if (auto burst = match_one(arms, by_key(key))) {
      burst->is_warm_up = key.first_use || group.settled.count == 0;
      matched.emplace(key, std::move(*burst));
      common.push_back(key);
      if (repeats_equally(arms, key)) {
        identical.push_back(key);
      }
    }
  }

  // The same work, cut differently each time: bursts that match would do so only by accident.
  const bool is_partial = std::any_of(
      arms.pairs.begin(), arms.pairs.end(),
      [](const RunPair& pair) { return pair.baseline->is_partial || pair.profiled->is_partial; });
  if (!is_partial && coverage_of(arms, identical) < (1 - thresholds.unmatched_share)) {
    if (auto whole = match_one(arms, as_a_whole(first.whole_content))) {
      return {{std::move(*whole)}, true};
    }
  }

  BurstMatch match{{}, coverage_of(arms, common) >= (1 - thresholds.unmatched_share)};
  for (auto& [key, burst] : matched) {
    // Loading makes a first use slow and noisy, so its repeats, which sort just before it, stand
    // in.
    if (key.first_use && matched.contains({key.content, false})) {
      match.bursts.back().repeats += burst.repeats;
    } else {
      match.bursts.push_back(std::move(burst));
    }
  }
  return match;
}

}  // namespace cuperturb
