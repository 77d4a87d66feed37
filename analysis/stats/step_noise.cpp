// What two runs' steps, and their hosts, show of how far their ratio can be trusted.
//
// An interval has three parts: the scatter of long batches of steps, since single ones are not
// independent; the spread between processes; and the host's speed. The last two count only for the
// share of a step in which the GPU does not hold the host up.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t batch_count = 8;
constexpr double errors_in_95_percent = 1.96;

double error_in(const Steps& steps, StepRange range) {
  std::vector<Total> series;
  for (const StepBlock& block : steps.blocks_in(range)) {
    series.push_back({block.sums.steps, block.sums.host.span});
  }
  return error_of_series(series);
}

/// How much longer `slow` could take than `quick` through its host alone, as a logarithm.
double owed_to_host(const StepSums& slow, const StepSums& quick, double host_share) {
  const double probes = std::max(0.0, std::log(slow.probes.mean_ns() / quick.probes.mean_ns()));
  const auto lost_cpu = [](const StepSums& sums) {
    return -std::log1p(-std::min(sums.cpu_wait_ns / sums.host.span, 0.95));
  };
  // The probe is known to follow a job's speed only over small changes, so larger ones count twice.
  // And a host that is short of CPUs in both runs is not equally so.
  return host_share * thresholds.probe_gain *
             (probes + std::max(0.0, probes - thresholds.steady_host)) +
         std::max(0.0, lost_cpu(slow) - lost_cpu(quick) / 2);
}

/// The same through waking threads for host functions, as JAX does for every kernel. The probe does
/// not see that, and two plain runs can differ by half. But it leaves the launch calls alone, so a
/// change that shows in those too is not of this kind.
double owed_to_wake_ups(const StepSums& slow, const StepSums& quick) {
  if (slow.quick_launches.mean_ns() >
      (1 + thresholds.large_effect) * quick.quick_launches.mean_ns()) {
    return 0;
  }
  return std::log1p(
      std::min(thresholds.host_jump, quick.host_functions * thresholds.wake_up / quick.host.span));
}

bool is_probed(const StepSums& sums) {
  return sums.probes.count >= thresholds.fewest_probes;
}

/// Zero for a single pair.
double scatter_of_mean(std::span<const Paired> pairs, double mean) {
  const auto rounds = static_cast<double>(pairs.size());
  double squares = 0;
  for (const Paired& pair : pairs) {
    squares += std::pow(std::log(pair.profiled / pair.baseline) - mean, 2);
  }
  return std::sqrt(squares / (rounds * std::max(1.0, rounds - 1)));
}

}  // namespace

double error_of_series(std::span<const Total> series) {
  const std::size_t batches = std::min(batch_count, series.size());
  std::vector<Total> sums(batches);
  Total all;
  for (std::size_t index = 0; index < series.size(); ++index) {
    sums[index * batches / series.size()].add(series[index].ns, series[index].count);
    all.add(series[index].ns, series[index].count);
  }
  double squares = 0;
  for (const Total& batch : sums) {
    squares += std::pow(batch.ns / all.ns - batch.count / all.count, 2);
  }
  const auto count = static_cast<double>(batches);
  return batches < 2 ? 1 : std::sqrt(squares * count / (count - 1));
}

StepNoise noise_between(const Steps& baseline, const Steps& profiled, StepRange range) {
  StepNoise noise{std::hypot(error_in(baseline, range), error_in(profiled, range))};
  const StepSums plain = baseline.sums_in(range);
  const StepSums watched = profiled.sums_in(range);
  if (is_probed(plain) && is_probed(watched)) {
    noise.host_share = std::max(plain.host.submitting() / plain.host.span,
                                watched.host.submitting() / watched.host.span);
    noise.host_slower =
        owed_to_host(watched, plain, noise.host_share) + owed_to_wake_ups(watched, plain);
    noise.host_faster =
        owed_to_host(plain, watched, noise.host_share) + owed_to_wake_ups(plain, watched);
    noise.steadiness = Steadiness::probed;
  } else {
    noise.host_slower = noise.host_faster = std::log1p(thresholds.host_jump);
  }
  return noise;
}

StepNoise noise_beside_control(StepNoise noise, const Steps& baseline, const Steps& profiled,
                               StepRange range, StepRange control) {
  const StepSums plain = baseline.sums_in(range);
  const StepSums watched = profiled.sums_in(range);
  const StepSums plain_before = baseline.sums_in(control);
  const StepSums watched_before = profiled.sums_in(control);
  if (std::ranges::all_of(std::array{plain, watched, plain_before, watched_before}, is_probed)) {
    // A difference between the hosts that was there before shows in the control already.
    const double share = noise.host_share;
    noise.host_slower = std::min(noise.host_slower, owed_to_host(watched, watched_before, share) +
                                                        owed_to_host(plain_before, plain, share) +
                                                        owed_to_wake_ups(watched, plain));
    noise.host_faster = std::min(noise.host_faster, owed_to_host(watched_before, watched, share) +
                                                        owed_to_host(plain, plain_before, share) +
                                                        owed_to_wake_ups(plain, watched));
  }
  const double offset = std::log(watched_before.step_ns() / plain_before.step_ns());
  (offset > 0 ? noise.host_slower : noise.host_faster) += std::abs(offset);
  noise.unknown_processes = 1;
  return noise;
}

Decision decide_by_prior(std::span<const Paired> pairs, double threshold, double strictness) {
  const auto rounds = static_cast<double>(pairs.size());
  const double large = std::log1p(std::max(threshold, thresholds.large_effect));
  double log_baseline = 0;
  double mean = 0;
  double variance = 0;
  StepNoise host;
  std::size_t slower = 0;
  std::size_t faster = 0;
  for (const Paired& pair : pairs) {
    const StepNoise& noise = pair.noise.value();
    const double log_ratio = std::log(pair.profiled / pair.baseline);
    log_baseline += std::log(pair.baseline) / rounds;
    mean += log_ratio / rounds;
    const double spread =
        std::max(thresholds.gpu_spread, noise.host_share * thresholds.process_spread);
    variance +=
        (noise.error * noise.error + noise.unknown_processes * spread * spread) / (rounds * rounds);
    host.host_slower += noise.host_slower / rounds;
    host.host_faster += noise.host_faster / rounds;
    (log_ratio > 0 ? slower : faster) += std::abs(log_ratio) > large ? 1 : 0;
  }
  const double error = std::sqrt(variance);
  const auto shows = [&](double size, double by_host, std::size_t agreeing) {
    return size - by_host > strictness * error && agreeing == pairs.size();
  };
  const bool is_slower = shows(mean, host.host_slower, slower);
  const bool is_faster = shows(-mean, host.host_faster, faster);
  const auto status_of = [](bool is_shown, bool is_opposed) {
    return is_shown ? Status::found : is_opposed ? Status::ruled_out : Status::inconclusive;
  };
  // Rounds that disagree show that the prior does not hold.
  const double margin = errors_in_95_percent * std::max(error, scatter_of_mean(pairs, mean));
  const double low = mean - host.host_slower - margin;
  const double high = mean + host.host_faster + margin;
  return {.increase = status_of(is_slower, is_faster || high < std::log1p(threshold)),
          .decrease = status_of(is_faster, is_slower || -low < std::log1p(threshold)),
          .rounds = static_cast<int>(pairs.size()),
          .baseline = std::exp(log_baseline),
          .profiled = std::exp(log_baseline + mean),
          .ratio = std::exp(mean),
          .low = std::exp(low),
          .high = std::exp(high),
          .by_prior = true,
          .is_suspect = low > std::log1p(threshold)};
}

}  // namespace cuperturb
