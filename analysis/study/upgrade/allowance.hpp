// How far a figure may move with nothing changed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb {

struct Allowance {
  double size = 0;  ///< The natural logarithm of a ratio.
  std::string source;
  /// The part of `size` that rests on controls which cannot be trusted. What passes only thanks to
  /// it is inconclusive.
  double doubtful_part = 0;
};

/// As a share. `upgrade_tools drift`, in tests/upgrade, derives these from repeat visits.
double built_in_drift(DriftClass drift_class);

/// The GPU's drift for the GPU's part of the figure, and its class's for the rest.
double built_in_allowance(const Figure& figure);

/// No evidence of steadiness takes an allowance below this.
double least_allowance(const Figure& figure);

/// The built-in one, or what several BEFORE visits make of it.
Allowance allowance_from_visits(const Figure& figure);

inline constexpr std::size_t fewest_telling_peers = 20;

/// How one figure moved on many nodes.
struct Crowd {
  std::size_t nodes = 0;
  double centre = 0;  ///< The median.
  double lower_quartile = 0;
  double deviation = 0;  ///< The standard deviation, estimated so that bad nodes do not raise it.
  double distance = 0;   ///< The median size of a change, for better or worse.
  double gain = 0;       ///< The same among the nodes that got better; 0 if none did.
};

Crowd crowd_of(std::vector<double> harms);

/// From the nodes that were not upgraded: what befell them is not the upgrade's doing.
Allowance allowance_from_controls(const Figure& figure, const Crowd& controls);

/// Among many nodes, some drift further than any of a few visits did.
Allowance allowance_among_peers(const Figure& figure, const Crowd& peers);

}  // namespace cuperturb
