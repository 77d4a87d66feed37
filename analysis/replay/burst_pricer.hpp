// Finds what causes cost in each burst of a trace, in a time that repeats do not add to.
#pragma once

#include <cstddef>
#include <map>
#include <tuple>
#include <vector>

#include "analysis/replay/causes.hpp"

namespace cuperturb {

struct BurstPrice {
  Costs costs;
  /// What ready kernels lose by waiting for other streams, if no cause explains it.
  double unexplained_ns = 0;
};

/// Every burst is replayed until `exact_submits` submits have been. From then on a burst takes the
/// costs of an earlier one that has the same work and as many calls, and lasts as long to 2%.
class BurstPricer {
 public:
  static constexpr std::size_t exact_submits = 20'000;

  BurstPricer(const Trace& trace, const Places& places) : trace_(trace), places_(places) {}

  /// The result is valid until the next call.
  const BurstPrice& price_of(const Burst& burst);

 private:
  using Kind = std::tuple<Signature, bool, std::ptrdiff_t, int>;
  struct Replayed {
    std::vector<BurstPrice> prices;
    std::size_t times_asked = 0;
  };

  [[nodiscard]] BurstPrice replay(const Burst& burst) const;

  const Trace& trace_;
  const Places& places_;
  std::size_t replayed_submits_ = 0;
  BurstPrice last_exact_;
  std::map<Kind, Replayed> replayed_;
};

}  // namespace cuperturb
