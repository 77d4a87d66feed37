#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Cost> cost_of_a_full_gpu(const DependencyGraph& graph) {
  const auto saving_for = [&graph](const Node& node) {
    const bool lacked_room = node.work && node.work->was_held() && graph.found_gpu_full(*node.work);
    return Saving{.from_delay = lacked_room ? node.work->delay() : 0};
  };
  return price_each(graph, saving_for, Room::unlimited);
}

}  // namespace

constexpr CauseRule gpu_full_rule{
    CauseKind::gpu_full,
    cost_of_a_full_gpu,
    {"Kernels on different streams take turns because each one fills the GPU, so only smaller ones "
     "could overlap.",
     "If they keep it busy, nothing is lost and more streams cannot help. If their blocks mostly "
     "wait, launch fewer blocks or use fewer registers and less shared memory."}};

}  // namespace cuperturb
