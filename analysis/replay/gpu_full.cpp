#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Toll> toll_of_a_full_gpu(const Scene& scene) {
  const auto relief_for = [&scene](const Step& step) {
    const bool lacked_room = step.work && step.work->was_held() && scene.found_gpu_full(*step.work);
    return Relief{.from_delay = lacked_room ? step.work->delay() : 0};
  };
  return price_each(scene, relief_for, Room::unlimited);
}

}  // namespace

constexpr CauseRule gpu_full_rule{
    CauseKind::gpu_full, toll_of_a_full_gpu,
    "Kernels on different streams take turns because each one fills the GPU, so only smaller ones "
    "could overlap.",
    "If they keep it busy, nothing is lost and more streams cannot help. If their blocks mostly "
    "wait, launch fewer blocks or use fewer registers and less shared memory."};

}  // namespace cuperturb
