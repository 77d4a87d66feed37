// Prices a cause by playing its burst again without it.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/lists.hpp"
#include "analysis/model/work.hpp"
#include "analysis/replay/dependency_graph.hpp"

namespace cuperturb {

/// What one node would be spared.
struct Saving {
  Nanoseconds from_gap = 0;    ///< Of the host's time before the call.
  Nanoseconds from_call = 0;   ///< Of the call itself.
  Nanoseconds from_delay = 0;  ///< Of the time that its work stood ready.

  [[nodiscard]] Nanoseconds total() const { return from_gap + from_call + from_delay; }
};

enum class Room { limited, unlimited };

/// `savings` has one entry for each node. Every wait that they leave out keeps at least its length,
/// so the price errs on the low side. Absent if the burst would end no sooner.
std::optional<Cost> price(const DependencyGraph& graph, const std::vector<Saving>& savings,
                          Room room = Room::limited);

/// The same, with `saving_for` asked about each node in turn.
template <typename SavingFor>
std::optional<Cost> price_each(const DependencyGraph& graph, SavingFor saving_for,
                               Room room = Room::limited) {
  return price(graph, transformed(graph.nodes(), saving_for), room);
}

}  // namespace cuperturb
