// The one interface through which measurements become verdicts.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "analysis/model/message.hpp"
#include "analysis/model/steps.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// What the steps of two runs show of their ratio. Sizes are logarithms.
struct StepNoise {
  double error = 0;  ///< Its standard error, from the steps' own scatter.
  /// How much slower, and how much faster, its host alone could have made the profiled run.
  double host_slower = 0;
  double host_faster = 0;
  Steadiness steadiness = Steadiness::unknown;
  double unknown_processes = 2;  ///< How often the spread between processes counts.
  double host_share = 1;         ///< Of a step, in which the GPU does not hold the host up.
};

/// One quantity in the two runs of a round.
struct Paired {
  double baseline = 0;
  double profiled = 0;
  /// Where the two differ in only a part of them, such as their launches: that part of `baseline`.
  std::optional<double> part{};
  std::optional<StepNoise> noise{};  ///< Only of what is measured over steps.
};

/// Quantities differ in how much they vary between identical runs.
enum class Quantity {
  time,
  launch_cost,
  kernel_time,
  overlap,  ///< Time that is shown to be lost overlap, which noise does not produce.
};

struct Decision {
  Status increase = Status::inconclusive;
  Status decrease = Status::inconclusive;
  int rounds = 0;  ///< Pairs that count: both values are finite and above zero.
  /// Geometric means, so that ratio is profiled over baseline.
  std::optional<double> baseline{};
  std::optional<double> profiled{};
  std::optional<double> ratio{};
  /// The 95% interval of the ratio, corrected for looks, where the model gives one.
  std::optional<double> low{};
  std::optional<double> high{};
  /// Why it is inconclusive, if it is. It takes the subject, the change and the rounds.
  Reason doubt = Reason::noisy_rounds;
  bool by_prior = false;  ///< The spread between processes was not measured, but assumed.
  /// The change that `ratio` shows is probably real, though it may not be found.
  bool is_suspect = false;

  [[nodiscard]] Ratio change() const { return {ratio.value_or(1), low, high}; }
};

/// What is known of how far a figure moves with nothing changed.
class NoiseModel {
 public:
  explicit NoiseModel(double threshold) : threshold_(threshold) {}
  virtual ~NoiseModel() = default;

  /// The smallest relative change that matters.
  [[nodiscard]] double threshold() const { return threshold_; }
  [[nodiscard]] virtual Decision decide(std::span<const Paired> pairs, Quantity quantity) const = 0;

 private:
  double threshold_;
};

/// Whether a yes-or-no fact that the other arm never shows, seen in `hits` of `runs`, is more than
/// chance. One run of one counts: such an experiment is marked provisional.
inline bool repeats(std::size_t hits, std::size_t runs) {
  // Were both arms alike, this many would all fall in one given arm less than once in 100 times.
  constexpr std::size_t beyond_chance = 7;
  constexpr std::size_t shortest_run_with_a_miss = 5;
  const std::size_t misses_allowed = runs >= shortest_run_with_a_miss ? 1 : 0;
  return hits > 0 && (hits + misses_allowed >= runs || hits >= beyond_chance);
}

/// One process is one sample, so two traces give no interval. Instead each quantity has a margin
/// that lies well beyond what identical runs differ by.
class TwoTraces final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;
  [[nodiscard]] Decision decide(std::span<const Paired> pairs, Quantity quantity) const override;
};

// What two runs' steps, and their hosts, show of how far their ratio can be trusted.

/// The standard error of a series' mean, as a share of it. Neighbours are alike, so it comes from a
/// few long batches.
double error_of_series(std::span<const Total> series);

/// The hosts' part is known only if both runs have probes in `range`.
StepNoise noise_between(const Steps& baseline, const Steps& profiled, StepRange range);

/// The same where the steps of `control`, which no profiler disturbs, show how far the two
/// processes differ anyway.
StepNoise noise_beside_control(StepNoise noise, const Steps& baseline, const Steps& profiled,
                               StepRange range, StepRange control);

/// Judges pairs that all have their StepNoise, with the prior spread between processes in place of
/// the rounds' own. It finds only large effects. It rules out their opposites, and what lies beyond
/// its interval. `strictness` is in standard errors.
Decision decide_by_prior(std::span<const Paired> pairs, double threshold, double strictness);

}  // namespace cuperturb
