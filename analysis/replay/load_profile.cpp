#include "analysis/replay/load_profile.hpp"

#include <algorithm>

namespace cuperturb {

LoadProfile::LoadProfile(const std::vector<Demand>& demands) {
  std::vector<std::pair<Nanoseconds, double>> changes;
  changes.reserve(2 * demands.size());
  for (const Demand& demand : demands) {
    changes.emplace_back(demand.start, demand.share);
    changes.emplace_back(demand.end, -demand.share);
  }
  std::sort(changes.begin(), changes.end());
  levels_.reserve(changes.size());
  double demanded = 0;
  Level last;
  for (const auto& [time, change] : changes) {
    demanded += change;
    last = {time, std::clamp(demanded, 0.0, 1.0),
            last.used_before + last.share * static_cast<double>(time - last.since)};
    levels_.push_back(last);
  }
}

double LoadProfile::used_before(Nanoseconds time) const {
  const auto later = std::partition_point(
      levels_.begin(), levels_.end(), [time](const Level& level) { return level.since <= time; });
  if (later == levels_.begin()) {
    return 0;
  }
  const Level& level = *std::prev(later);
  return level.used_before + level.share * static_cast<double>(time - level.since);
}

}  // namespace cuperturb
