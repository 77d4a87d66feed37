#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

bool is_kernel_launch(const Step& step) {
  return step.work && step.work->is_kernel();
}

bool outlasts_its_kernel(const Step& step) {
  return outlasts(*step.call, *step.work->first);
}

bool launches_block(const Scene& scene) {
  double launches = 0;
  double blocked = 0;
  bool is_telling = false;
  for (const Step& step : scene.steps()) {
    if (is_kernel_launch(step)) {
      launches += 1;
      blocked += outlasts_its_kernel(step) ? 1 : 0;
      is_telling |=
          outlasts_its_kernel(step) && step.work->first->duration() >= telling_kernel_length;
    }
  }
  return launches > 1 && is_telling && blocked >= nearly_all_launches * launches;
}

std::optional<Toll> toll_of_blocked_launches(const Scene& scene) {
  if (!launches_block(scene)) {
    return std::nullopt;
  }
  return price_each(scene, [](const Step& step) {
    const bool blocked = is_kernel_launch(step) && outlasts_its_kernel(step);
    return Relief{.from_call = blocked ? step.call->end - step.work->issued : 0};
  });
}

}  // namespace

bool outlasts(const HostCall& launch, const Operation& kernel) {
  return launch.duration() >= kernel.duration() &&
         kernel.end <= launch.end + std::min(clock_slack, kernel.duration() / 2);
}

constexpr CauseRule launch_blocking_rule{
    CauseKind::launch_blocking, toll_of_blocked_launches,
    "Launches return only after their kernels have ended, so the next is never queued.",
    "Unset CUDA_LAUNCH_BLOCKING, in the environment and in the program."};

}  // namespace cuperturb
