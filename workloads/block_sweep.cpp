// One block is bound by the latency of memory: more warps help although the traffic stays the same.
#include <algorithm>
#include <array>
#include <string>

#include "workloads/common/pattern_rig.hpp"
#include "workloads/common/workload.hpp"

namespace cuperturb::workloads {
namespace {

class BlockSweep : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("copy-kib", copy_kib_, {1, 1 << 20}, "KiB that each kernel copies");
    options.add_repeats(repeats_);
  }

  void run(Figures& figures) override {
    // Each kernel takes the next slice of a ring much larger than the cache. It reads from memory
    // as it would in a huge array, in a fraction of the time.
    const std::size_t cache_bytes = device_attribute(cudaDevAttrL2CacheSize);
    const std::size_t slices = 4 * cache_bytes / copy_bytes() + 1;
    const std::size_t slice_size = copy_bytes() / sizeof(float);
    const std::size_t copies = 1 + block_sizes.size() * repeats_;
    const std::size_t copied_size = std::min(copies, slices) * slice_size;

    const auto destination = allocate_on_device<float>(copied_size);
    clear(destination, copied_size);
    PatternRig rig(copies + 2);
    const auto source = rig.create_array<float>(slices * slice_size);
    std::size_t next_slice = 0;
    const auto copy = [&](unsigned threads) {
      const std::size_t offset = next_slice++ % slices * slice_size;
      rig.log().launch(launch_copy_floats, rig.stream(), Grid{1, threads}, source.get() + offset,
                       destination.get() + offset, slice_size);
    };

    warm_up([&] { copy(block_sizes.back()); });
    std::vector<Phase> phases;
    phases.reserve(block_sizes.size());
    for (const unsigned threads : block_sizes) {
      phases.push_back(run_phase("threads_" + std::to_string(threads), repeats_, rig.log(),
                                 [&] { copy(threads); }));
    }

    rig.read(copied_size, warp_lanes, destination);
    rig.check_reads();
    add_curve(phases, rig.log().read(), figures);
  }

 private:
  static constexpr std::array<unsigned, 7> block_sizes{16, 32, 64, 128, 256, 512, 1024};

  [[nodiscard]] std::size_t copy_bytes() const { return std::size_t{1024} * copy_kib_; }

  void add_curve(const std::vector<Phase>& phases, const KernelTimes& times,
                 Figures& figures) const {
    figures.add_phases(phases, times);
    const double smallest_block_ns = median_kernel_ns(phases.front(), times);
    for (const Phase& phase : phases) {
      const double kernel_ns = median_kernel_ns(phase, times);
      figures.add_transfer(phase.name, 2 * copy_bytes(), kernel_ns);
      figures.add(phase.name + ".scaling", smallest_block_ns / kernel_ns, "x");
    }
  }

  int copy_kib_ = 1024;
  int repeats_ = 3;
};

}  // namespace

Listing block_sweep() {
  return {.name = "block-sweep",
          .summary = "Copies an array with one block of 16 to 1024 threads.",
          .create = create<BlockSweep>};
}

}  // namespace cuperturb::workloads
