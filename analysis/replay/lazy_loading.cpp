#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

constexpr Nanoseconds longer_than_a_launch = 100 * microsecond;

/// Loading has to happen some time. What can be saved is its wait for the work that is running.
Relief relief_from_loading(const Scene& scene, const Step& step) {
  const HostCall& call = *step.call;
  const bool is_first_launch = step.work && step.work->is_kernel() && step.submit->first_use;
  Relief relief;
  if (!is_first_launch && call.kind != CallKind::module_load) {
    return relief;
  }
  const bool outlasts_earlier_work = step.earlier_work_ended <= call.end + clock_slack;
  const bool outlasts_its_own = step.work && step.work->end <= call.end;
  if (call.duration() > longer_than_a_launch && outlasts_earlier_work && !outlasts_its_own) {
    relief.from_call = scene.gpu_time_during(call);
  }
  if (is_first_launch && step.work->was_held() && !scene.found_gpu_full(*step.work) &&
      step.earlier_work_ended <= step.work->start + clock_slack &&
      step.earlier_work_ended > step.work->ready) {
    relief.from_delay = step.work->delay();
  }
  return relief;
}

bool shows_loading(const Scene& scene) {
  const auto& overheads = scene.gpu().overheads;
  const auto first = std::partition_point(overheads.begin(), overheads.end(), [&](auto& overhead) {
    return overhead.begin < scene.burst().begin;
  });
  for (auto each = first; each != overheads.end() && each->begin < scene.burst().end; ++each) {
    if (is_loading(*each, scene.gpu().names)) {
      return true;
    }
  }
  return false;
}

std::optional<Toll> toll_of_first_launches(const Scene& scene) {
  const std::vector<bool> explained = held_by_default_stream(scene);
  auto toll = price_each(scene, [&](const Step& step) {
    return explained[&step - scene.steps().data()] ? Relief{} : relief_from_loading(scene, step);
  });
  if (toll) {
    toll->is_likely = !shows_loading(scene);
  }
  return toll;
}

}  // namespace

bool is_loading(const NamedSpan& overhead, const NameTable& names) {
  const std::string& name = names[overhead.name];
  return name.find("loading") != std::string::npos || name.find("Loading") != std::string::npos;
}

constexpr CauseRule lazy_loading_rule{
    CauseKind::lazy_loading, toll_of_first_launches,
    "The first launch of a kernel loads it, and that waits for the work already running.",
    "Set CUDA_MODULE_LOADING=EAGER, or launch each kernel once beforehand."};

}  // namespace cuperturb
