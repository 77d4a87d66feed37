#include "analysis/measure/outstanding_work.hpp"
#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

// Shorter than this, a call that happened to outlast the GPU's work is as likely.
constexpr Nanoseconds shortest_wait = 100 * microsecond;

Nanoseconds time_waiting_for_device(const Scene& scene, const Step& step) {
  const HostCall& call = *step.call;
  if (is_submit(call) || is_wait(call) || call.kind == CallKind::module_load ||
      call.has(format::call_query) || step.earlier_work_ended > call.end + clock_slack) {
    return 0;
  }
  const Nanoseconds waited = scene.gpu_time_during(call);
  const bool mostly_waited = waited >= shortest_wait && 2 * waited > call.duration();
  return call.kind == CallKind::release || mostly_waited ? waited : 0;
}

std::optional<Toll> toll_of_implicit_waits(const Scene& scene) {
  return price_each(scene, [&scene](const Step& step) {
    return Relief{.from_call = time_waiting_for_device(scene, step)};
  });
}

}  // namespace

constexpr CauseRule implicit_sync_rule{
    CauseKind::implicit_sync, toll_of_implicit_waits,
    "A call that is no wait still waits for the whole device, so later work is not queued.",
    "Allocate before the loop and free after it, or use cudaMallocAsync and cudaFreeAsync."};

}  // namespace cuperturb
