#include "tests/upgrade/drift.hpp"

#include <cmath>

#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb::testing {
namespace {

/// A figure speaks for a class only if it is mostly of that class.
void note_drift(std::map<DriftClass, Drift>& drifts, const Figure& figure) {
  const bool is_of_the_gpu = figure.host_share <= 0.02;
  if (!is_of_the_gpu && figure.host_share < 0.5) {
    return;
  }
  Drift& drift = drifts[is_of_the_gpu ? DriftClass::gpu : traits_of(figure.key.measure).host_part];
  ++drift.figures;
  if (const double share = std::expm1(std::abs(figure.shift.size)); share > drift.largest) {
    drift.largest = share;
    drift.where = figure.key;
  }
}

}  // namespace

double Drift::allowance() const {
  return std::pow(1 + largest, 1.5) - 1;
}

std::map<DriftClass, Drift> drift_among(std::span<const SmallResult> visits) {
  std::map<DriftClass, Drift> drifts;
  for (std::size_t later = 1; later < visits.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Pairing pairing = pair_results(visits.subspan(earlier, 1), visits[later]);
      for (const Figure& figure : pairing.figures) {
        note_drift(drifts, figure);
      }
      for (const CheckPair& check : pairing.checks) {
        if (check.ratio) {
          note_drift(drifts, *check.ratio);
        }
      }
    }
  }
  return drifts;
}

}  // namespace cuperturb::testing
