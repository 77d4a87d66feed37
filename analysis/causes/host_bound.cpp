#include <algorithm>

#include "analysis/causes/causes.hpp"

namespace cuperturb {
namespace {

// A pause between a few launches is set-up, not a pace.
constexpr std::ptrdiff_t launches_that_show_a_pace = 4;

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
  return Relief{.from_gap = previous ? call.begin - scene.steps()[*previous].call->end : 0,
                .from_call = (step.work ? step.work->issued : call.end) - call.begin};
}

constexpr CauseRule host_bound_rule{
    CauseKind::host_bound, toll_of_a_slow_host,
    "The host submits work more slowly than the GPU finishes it.",
    "Launch fewer, longer kernels, replay them as a CUDA graph, or move the host's own work out "
    "from between the launches."};

}  // namespace cuperturb
