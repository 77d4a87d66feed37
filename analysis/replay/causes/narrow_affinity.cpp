#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

/// What prompt threads would save. It is a cause only where CpuSupply says why they are late.
std::optional<Cost> cost_of_late_threads(const DependencyGraph& graph) {
  return price_each(graph, [&graph](const Node& node) {
    Saving saving = saving_from_the_host(graph, node);
    if (!node.previous_on_thread && node.work) {
      saving.from_gap = node.call->begin - graph.burst().begin;
    }
    return saving;
  });
}

}  // namespace

constexpr CauseRule narrow_affinity_rule{
    CauseKind::narrow_affinity,
    cost_of_late_threads,
    {"The program's threads lack the CPUs that they need to keep up.",
     "Allow one CPU for each busy thread, next to the GPU (nvidia-smi topo -m). Check taskset, "
     "mpirun --bind-to, srun --cpus-per-task and OMP_PROC_BIND."}};

}  // namespace cuperturb
