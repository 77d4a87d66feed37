// Lines up the figures that a program prints with its steps. They carry no time, so they are taken
// to be spread evenly over the steps, with the last at the last step.
#include <algorithm>
#include <cmath>

#include "analysis/checks/speed.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t most_matches_kept = 4096;
// With fewer, their scatter is not known, and a single pair cannot be judged.
constexpr std::size_t matches_for_an_error = 8;

/// Those that lie wholly within `range`.
std::vector<double> matches_in(const std::vector<double>& matches, const Steps& loop,
                               StepRange range) {
  const auto steps = static_cast<double>(loop.count);
  const double even = steps / static_cast<double>(matches.size());
  // A few steps often come before the printing begins.
  const double each = even >= 1 && even < 1.25 ? 1 : even;
  std::vector<double> within;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const double begin = steps - each * static_cast<double>(matches.size() - index);
    if (begin >= static_cast<double>(range.from) &&
        begin + each <= static_cast<double>(range.to) + 0.5) {
      within.push_back(matches[index]);
    }
  }
  return within;
}

double error_of_matches(const std::vector<double>& matches) {
  return error_of_series(transformed(matches, [](double match) { return Total{1, match}; }));
}

}  // namespace

void add_printed(Sample& sample, const std::vector<double>& matches) {
  sample.printed.push_back(thinned(matches, most_matches_kept));
  const std::vector<Steps>& loops = sample.gpu.loops;
  const std::vector<double> settled =
      loops.empty() ? std::vector<double>{}
                    : matches_in(matches, loops.front(), loops.front().settled());
  sample.metrics.push_back(
      matches.empty() ? std::nullopt : std::optional(median(settled.empty() ? matches : settled)));
}

std::vector<Paired> printed_values(const Comparison& comparison, std::size_t metric) {
  std::vector<Paired> values =
      comparison.paired([metric](const Sample& run) { return run.metrics.at(metric).value_or(0); });
  for (std::size_t round = 0; round < values.size() && !comparison.steps.loops.empty(); ++round) {
    const RunPair& runs = comparison.arms.pairs[round];
    const StepPair& loop = comparison.steps.loops.front().rounds[round];
    if (metric >= runs.baseline->printed.size() || metric >= runs.profiled->printed.size()) {
      continue;
    }
    const auto plain = matches_in(runs.baseline->printed[metric], *loop.baseline, loop.judged);
    const auto watched = matches_in(runs.profiled->printed[metric], *loop.profiled, loop.judged);
    if (!plain.empty() && !watched.empty()) {
      values[round] = {median(plain), median(watched)};
    }
    if (std::min(plain.size(), watched.size()) >= matches_for_an_error) {
      StepNoise noise = loop.noise_in(loop.judged);
      noise.error = std::hypot(error_of_matches(plain), error_of_matches(watched));
      // A slow host lowers a rate.
      if (comparison.metrics[metric].higher_is_better) {
        std::swap(noise.host_slower, noise.host_faster);
      }
      values[round].noise = noise;
    }
  }
  return values;
}

std::vector<Paired> printed_window(const Comparison& comparison, std::size_t metric) {
  constexpr std::size_t fewest_matches = 3;
  const std::vector<RunPair>& pairs = comparison.arms.pairs;
  std::size_t length = most_matches_kept;
  for (const RunPair& pair : pairs) {
    for (const Sample* run : {pair.baseline, pair.profiled}) {
      length = std::min(length, metric < run->printed.size() ? run->printed[metric].size() : 0);
    }
  }
  const auto is_slow = [&](const RunPair& pair, std::size_t match) {
    const double plain = pair.baseline->printed[metric][match];
    const double watched = pair.profiled->printed[metric][match];
    return comparison.metrics[metric].higher_is_better
               ? plain > (1 + thresholds.window_change) * watched
               : watched > (1 + thresholds.window_change) * plain;
  };
  std::vector<std::size_t> slow_rounds(length);
  for (std::size_t match = 0; match < length; ++match) {
    slow_rounds[match] =
        std::ranges::count_if(pairs, [&](auto& pair) { return is_slow(pair, match); });
  }
  std::vector<Paired> values;
  for (const RunPair& pair : pairs) {
    std::vector<Paired> inside;
    for (std::size_t match = 0; match < length; ++match) {
      // The other rounds say where the window is, so that a round's own noise does not choose it.
      const std::size_t own = pairs.size() > 1 && is_slow(pair, match) ? 1 : 0;
      if (repeats(slow_rounds[match] - own, std::max<std::size_t>(pairs.size() - 1, 1))) {
        inside.push_back(
            {pair.baseline->printed[metric][match], pair.profiled->printed[metric][match]});
      }
    }
    // The median shows what holds most of the time.
    if (inside.size() < fewest_matches || 2 * inside.size() > length) {
      return {};
    }
    values.push_back({median(transformed(inside, &Paired::baseline)),
                      median(transformed(inside, &Paired::profiled))});
  }
  return values;
}

}  // namespace cuperturb
