// Overlap inside a single launch, where the host sees nothing of the kernels.
#include <string>

#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

using Graph = std::unique_ptr<CUgraph_st, ReleaseWith<cudaGraphDestroy>>;
using ExecutableGraph = std::unique_ptr<CUgraphExec_st, ReleaseWith<cudaGraphExecDestroy>>;

class GraphReplay : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_choice("shape", shape_, {"chain", "branches"},
                       "chain: one kernel after another; branches: four such chains side by side");
    options.add_number("depth", depth_, {1, 1000}, "kernels in each chain");
    options.add_number("kernel-us", kernel_us_, {1, 1'000'000}, "microseconds a kernel runs");
    options.add_repeats(repeats_);
  }

  void run(Figures& figures) override {
    const std::vector<Stream> streams = create_streams(1);
    const auto replays = allocate_on_device<unsigned>(nodes());
    clear(replays, nodes());
    KernelLog log(1 + repeats_, nodes());
    const ExecutableGraph graph = build_graph(log, replays.get());
    const auto launch_graph = [&graph](cudaStream_t stream, KernelSlot) {
      check(cudaGraphLaunch(graph.get(), stream), "launch a graph");
    };
    const Submit replay = [&] { log.launch(launch_graph, streams.front().get()); };

    warm_up(replay);
    const Phase phase = run_phase("burst", repeats_, log, replay);

    const KernelTimes times = log.read();
    check_durations(times.stamps, kernel_ns());
    figures.add_phases({phase}, times);
  }

 private:
  [[nodiscard]] std::size_t nodes() const { return (shape_ == "chain" ? 1UL : 4UL) * depth_; }
  [[nodiscard]] DeviceNs kernel_ns() const { return DeviceNs{1000} * kernel_us_; }

  ExecutableGraph build_graph(const KernelLog& log, unsigned* replays) const {
    cudaGraph_t handle = nullptr;
    check(cudaGraphCreate(&handle, 0), "create a graph");
    const Graph graph(handle);
    cudaGraphNode_t last = nullptr;
    for (std::size_t node = 0; node < nodes(); ++node) {
      last = add_spin_node(handle, node % depth_ == 0 ? nullptr : last, kernel_ns(),
                           {log.slot(node), nodes(), replays + node});
    }
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, handle, 0), "instantiate a graph");
    return ExecutableGraph(executable);
  }

  std::string shape_ = "branches";
  int depth_ = 12;
  int kernel_us_ = 150;
  int repeats_ = 20;
};

}  // namespace

Listing graph_replay() {
  return {.name = "graph-replay",
          .summary = "Replays a graph of kernels: one chain, or parallel branches.",
          .create = create<GraphReplay>};
}

}  // namespace cuperturb::workloads
