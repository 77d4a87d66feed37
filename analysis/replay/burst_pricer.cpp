#include "analysis/replay/burst_pricer.hpp"

#include <cmath>

namespace cuperturb {
namespace {

constexpr double same_length_factor = 1.02;
// More than one, so that a burst that is unlike its like does not speak for them all.
constexpr std::size_t replays_of_each = 3;

}  // namespace

const BurstPrice& BurstPricer::price_of(const Burst& burst) {
  if (replayed_submits_ < exact_submits) {
    replayed_submits_ += burst.submits.size();
    return last_exact_ = replay(burst);
  }
  const double length = std::log1p(burst.end - burst.begin) / std::log(same_length_factor);
  Replayed& like =
      replayed_[{burst.content, burst.key().first_use,
                 burst.submits.back().call - burst.submits.front().call, static_cast<int>(length)}];
  if (like.prices.size() < replays_of_each) {
    like.prices.push_back(replay(burst));
  }
  return like.prices[like.times_asked++ % replays_of_each];
}

BurstPrice BurstPricer::replay(const Burst& burst) const {
  const DependencyGraph graph(burst, trace_, places_);
  BurstPrice found{costs_in(graph)};
  // Late threads are a cause only where the supervisor's samples say why they are late.
  if (found.costs.size() == found.costs.count(CauseKind::narrow_affinity)) {
    const auto waiting = price_each(graph, [](const Node& node) {
      const bool was_held = node.work && node.work->is_kernel() && node.work->was_held() &&
                            node.earlier_work_ended > node.work->ready;
      return Saving{.from_delay = was_held ? node.work->delay() : 0};
    });
    found.unexplained_ns = waiting ? waiting->ns : 0;
  }
  return found;
}

}  // namespace cuperturb
