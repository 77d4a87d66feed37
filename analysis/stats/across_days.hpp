// The noise between two results: visits to a machine, or the sides of a driver trial, between which
// nothing drifts. Sizes are natural logarithms of ratios.
//
// A change is tested with Yuen's t-test and Bonferroni's correction. Several BEFORE results,
// control nodes or a fleet measure the drift that these machines showed; the allowance is what it
// could be at most. A change beyond the first but within the second is inconclusive.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/model/change.hpp"
#include "analysis/stats/control_variate.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// What two results have in common, which bounds how far their figures drift apart.
enum class Kinship {
  gpu_model,
  host,    ///< One machine, whose probes show about the same speed.
  rounds,  ///< Their runs alternated.
};

struct Shift {
  double before = 0;  ///< A geometric mean, without the highest and lowest runs if there are many.
  double size = 0;    ///< AFTER over BEFORE.
  double error = 0;   ///< Its standard error, from the scatter of runs alone.
  double margin = 0;  ///< Half the width of its 95% interval; zero if a side has a single run.
  /// Were nothing changed, both sides would scatter alike, and each would tell of the other.
  double pooled_freedom = 0;
  std::size_t runs = 0;  ///< Of the side that has fewer.
  std::size_t visits = 1;
  double visit_deviation = 0;  ///< The standard deviation of the BEFORE visits' means.
  double visit_range = 0;
  Kinship kinship = Kinship::gpu_model;
  double host_change = 0;  ///< On one machine, the most by which its probes may differ.
  /// Only of a call in a trial: what it does not share with the other calls of the same runs.
  std::optional<AdjustedShift> own{};
};

/// Yuen's test on the logarithms, which one disturbed run does not blunt. `before` holds the
/// samples of each visit. No list is empty, and every sample is above zero.
Shift shift_between(std::span<const std::vector<double>> before, const std::vector<double>& after);

/// The same for runs that alternated, by the ratio in each round. If a side lacks a run, it is not
/// known which, and they are not paired.
Shift shift_in_rounds(const std::vector<double>& before, const std::vector<double>& after);

/// Takes the adjusted size and interval, if that is the narrower.
void narrow(Shift& shift, const AdjustedShift& adjusted);

/// A series that both sides have.
struct Figure {
  FigureKey key;
  double host_share = 1;
  Shift shift{};
  std::vector<double> before_samples{};
  std::vector<double> after_samples{};
  std::uint64_t calls = 0;  ///< As in its Series.
  /// Between the BEFORE visits, as figures of its class have it. A few visits say little of one.
  double usual_deviation = 0;

  /// The shift's size, with the sign turned so that worse is above zero.
  [[nodiscard]] double harm() const {
    return traits_of(key.measure).higher_is_better ? -shift.size : shift.size;
  }
};

/// How far a figure may move with nothing changed.
struct Allowance {
  double size = 0;
  Message origin{};
  /// The part of `size` that rests on controls which cannot be trusted. What passes only thanks to
  /// it is inconclusive.
  double doubtful_part = 0;
  /// The part that these machines were seen to drift. The rest is assumed, and lets nothing pass.
  double measured = 0;
};

/// How one figure moved on many nodes.
struct NodeSpread {
  NodeSpread() = default;
  explicit NodeSpread(std::vector<double> harms);

  std::size_t nodes = 0;
  double centre = 0;  ///< The median.
  double lower_quartile = 0;
  double deviation = 0;  ///< The standard deviation, estimated so that bad nodes do not raise it.
  double distance = 0;   ///< The median size of a change, for better or worse.
  double gain = 0;       ///< The same among the nodes that got better; 0 if none did.
};

/// As a share.
double built_in_drift(DriftClass drift_class, Kinship kinship = Kinship::gpu_model);
/// The GPU's drift for the GPU's part of the figure, and its class's for the rest.
double built_in_allowance(const Figure& figure);
double least_allowance(const Figure& figure);
/// Sets each one's `usual_deviation`.
void pool_deviations(std::vector<Figure>& figures);

/// The built-in one, or what several BEFORE visits make of it.
Allowance allowance_from_visits(const Figure& figure);
/// From the nodes that were not upgraded: what befell them is not the upgrade's doing.
Allowance allowance_from_controls(const Figure& figure, const NodeSpread& controls);
/// Among many nodes, some drift further than any of a few visits did.
Allowance allowance_among_peers(const Figure& figure, const NodeSpread& peers, double threshold);

/// Logarithms of the largest harm that passes, and of the largest that is not found.
struct Limits {
  double passing = 0;
  double found = 0;
  double hidden = 0;  ///< What the noise in a program's time may hide, if it is to pass.
};

/// A change is found beyond the threshold plus the allowance, if chance would make it in none of
/// the `comparisons`. It is ruled out only within the threshold plus the measured drift.
class AcrossDays final : public NoiseModel {
 public:
  AcrossDays(double threshold, const Allowance& allowance, std::size_t comparisons = 1);

  /// The two values of a pair have nothing to do with each other, and zero stands for a run that a
  /// side lacks.
  [[nodiscard]] Decision decide(std::span<const Paired> pairs, Quantity quantity) const override;
  /// For several BEFORE visits, and for a fleet, which cannot keep its runs.
  [[nodiscard]] Decision decide(const Shift& shift) const;
  /// Less may stay hidden in a figure that gets more rounds until it is known.
  [[nodiscard]] Limits limits(bool gets_more_rounds = false) const;

 private:
  double allowance_;
  double doubtful_part_;
  double limit_;
  double measured_;
  double passing_;
  std::size_t comparisons_;
};

}  // namespace cuperturb
