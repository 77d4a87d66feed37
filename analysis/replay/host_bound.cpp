#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

// A pause between a few launches is set-up, not a pace.
constexpr std::ptrdiff_t launches_that_show_a_pace = 4;
// The driver queues about a thousand submits before it makes the caller wait.
constexpr std::ptrdiff_t deep_backlog = 256;

bool may_wait_for_a_full_queue(const Scene& scene, const Step& step) {
  const std::ptrdiff_t far_back = &step - scene.steps().data() - deep_backlog;
  return far_back >= 0 && scene.steps()[far_back].done > step.call->begin;
}

bool is_repeated_launch(const Step& step) {
  return step.work && step.submit->is_launch() && !step.submit->first_use;
}

std::optional<Toll> toll_of_a_slow_host(const Scene& scene) {
  const std::vector<Step>& steps = scene.steps();
  if (std::count_if(steps.begin(), steps.end(), is_repeated_launch) < launches_that_show_a_pace) {
    return std::nullopt;
  }
  return price_each(scene,
                    [&scene](const Step& step) { return relief_from_the_host(scene, step); });
}

}  // namespace

Relief relief_from_the_host(const Scene& scene, const Step& step) {
  const HostCall& call = *step.call;
  if (!is_repeated_launch(step) && call.kind != CallKind::event_record &&
      call.kind != CallKind::stream_wait_event) {
    return Relief{};
  }
  const StepIndex& previous = step.previous_on_thread;
  // What a call spends after its work has started is a wait for that work.
  const Nanoseconds submitting = (step.work ? step.work->issued : call.end) - call.begin;
  return Relief{.from_gap = previous ? call.begin - scene.steps()[*previous].call->end : 0,
                .from_call = may_wait_for_a_full_queue(scene, step) ? 0 : submitting};
}

constexpr CauseRule host_bound_rule{
    CauseKind::host_bound, toll_of_a_slow_host,
    "The host submits work more slowly than the GPU finishes it.",
    "Launch fewer, longer kernels, replay them as a CUDA graph, or move the host's own work out "
    "from between the launches."};

}  // namespace cuperturb
