#include "analysis/study/traces/burst_pricer.hpp"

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
      replayed_[{burst.content, burst.has_first_use(),
                 burst.submits.back().call - burst.submits.front().call, static_cast<int>(length)}];
  if (like.prices.size() < replays_of_each) {
    like.prices.push_back(replay(burst));
  }
  return like.prices[like.times_asked++ % replays_of_each];
}

BurstPrice BurstPricer::replay(const Burst& burst) const {
  const Scene scene(burst, timeline_, timeline_, places_);
  BurstPrice found{tolls_in(scene)};
  // That one takes the supervisor's samples.
  found.tolls.erase(CauseKind::narrow_affinity);
  if (found.tolls.empty()) {
    const auto waiting = price_each(scene, [](const Step& step) {
      const bool was_held = step.work && step.work->is_kernel() && step.work->was_held() &&
                            step.earlier_work_ended > step.work->ready;
      return Relief{.from_delay = was_held ? step.work->delay() : 0};
    });
    found.unexplained_ns = waiting ? waiting->ns : 0;
  }
  return found;
}

}  // namespace cuperturb
