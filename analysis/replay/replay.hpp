// Prices a cause by playing its burst again without it.
#pragma once

#include <optional>
#include <vector>

#include "analysis/replay/scene.hpp"

namespace cuperturb {

/// What one step would be spared.
struct Relief {
  Nanoseconds from_gap = 0;    ///< Of the host's time before the call.
  Nanoseconds from_call = 0;   ///< Of the call itself.
  Nanoseconds from_delay = 0;  ///< Of the time that its work stood ready.

  [[nodiscard]] Nanoseconds total() const { return from_gap + from_call + from_delay; }
};

/// What a cause costs in some bursts, and where most of all.
struct Toll {
  double ns = 0;
  Place place{};
  bool is_likely = false;  ///< The pattern fits, but the trace holds no proof.
  double lead_ns = 0;      ///< In a sum: by how much the range of `place` is ahead of the others.
};

enum class Room { limited, unlimited };

/// `reliefs` has one entry for each step. Every wait that they leave out keeps at least its length,
/// so the price errs on the low side. Absent if the burst would end no sooner.
std::optional<Toll> price(const Scene& scene, const std::vector<Relief>& reliefs,
                          Room room = Room::limited);

/// The same, with `relief_for` asked about each step in turn.
template <typename ReliefFor>
std::optional<Toll> price_each(const Scene& scene, ReliefFor relief_for,
                               Room room = Room::limited) {
  std::vector<Relief> reliefs;
  reliefs.reserve(scene.steps().size());
  for (const Step& step : scene.steps()) {
    reliefs.push_back(relief_for(step));
  }
  return price(scene, reliefs, room);
}

}  // namespace cuperturb
