#pragma once

#include <vector>

#include "analysis/model/time.hpp"

namespace cuperturb {

/// How much of one resource is in use over time. Demands add up, to at most the whole of it.
class LoadProfile {
 public:
  struct Demand {
    Nanoseconds start = 0;
    Nanoseconds end = 0;
    double share = 1;
  };

  LoadProfile() = default;
  explicit LoadProfile(const std::vector<Demand>& demands);

  /// The time between the two moments, weighted by the share in use.
  [[nodiscard]] double used_between(Nanoseconds from, Nanoseconds to) const {
    return used_before(to) - used_before(from);
  }

 private:
  struct Level {
    Nanoseconds since = 0;
    double share = 0;
    double used_before = 0;
  };

  [[nodiscard]] double used_before(Nanoseconds time) const;

  std::vector<Level> levels_;
};

}  // namespace cuperturb
