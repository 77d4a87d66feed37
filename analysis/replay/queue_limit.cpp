// Streams that share a work queue are served in order. So work stands behind another stream's work
// that is still waiting for its own predecessor, and starts the moment that one does.
#include <set>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

constexpr Nanoseconds same_wave = 50 * microsecond;

std::optional<Toll> toll_of_shared_queues(const Scene& scene) {
  const std::vector<bool> explained = held_by_default_stream(scene);
  std::set<std::pair<Nanoseconds, std::uint32_t>> blockers;  // start and stream
  const auto follows_a_blocker = [&blockers](const Work& work) {
    // One that started before this work was ready cannot have held it.
    const Nanoseconds earliest = std::max(work.start - same_wave, work.ready + work.delay() / 2);
    for (auto each = blockers.lower_bound({earliest, 0});
         each != blockers.end() && each->first <= work.start + clock_slack; ++each) {
      if (each->second != work.first->stream) {
        return true;
      }
    }
    return false;
  };
  return price_each(scene, [&](const Step& step) {
    if (!step.work) {
      return Relief{};
    }
    const Work& work = *step.work;
    const bool queued = work.is_kernel() && work.delay() > same_wave &&
                        !explained[&step - scene.steps().data()] && !scene.found_gpu_full(work) &&
                        follows_a_blocker(work);
    if (step.free_at > work.issued) {
      blockers.emplace(work.start, work.first->stream);
    }
    return Relief{.from_delay = queued ? work.delay() : 0};
  });
}

}  // namespace

constexpr CauseRule queue_limit_rule{
    CauseKind::queue_limit, toll_of_shared_queues,
    "There are more busy streams than work queues, so they start in waves.",
    "Raise CUDA_DEVICE_MAX_CONNECTIONS (8 by default, at most 32), use fewer streams, or submit "
    "one kernel to each stream before the next to any."};

}  // namespace cuperturb
