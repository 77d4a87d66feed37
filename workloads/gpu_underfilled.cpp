// The same arithmetic with too few blocks or with enough, and nothing beside it.
#include <algorithm>
#include <cstdint>

#include "workloads/common/failure.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/scramble.hpp"

namespace cuperturb::workloads {
namespace {

class GpuUnderfilled : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("rounds", rounds_, {1, 1'000'000}, "rounds of arithmetic on each value");
    options.add_repeats(repeats_);
    options.add_variant("fix", fix_, "launch enough blocks to fill the GPU", 48);
  }

  void run(Figures& figures) override {
    constexpr int multiprocessors_per_block = 16;
    Grid grid = full_scramble_grid();
    const std::size_t count = std::size_t{grid.blocks} * grid.threads;
    if (!fix_) {
      grid.blocks =
          std::max(1, device_attribute(cudaDevAttrMultiProcessorCount) / multiprocessors_per_block);
    }
    const std::vector<Stream> streams = create_streams(1);
    const auto values = allocate_on_device<std::uint32_t>(count);
    KernelLog log(1 + repeats_);
    const auto launch = [&](int rounds) {
      log.launch(launch_scramble, streams.front().get(), grid, values.get(), count, rounds);
    };

    warm_up([&] { launch(0); });
    const Phase phase = run_phase("burst", repeats_, log, [&] { launch(rounds_); });

    check_values(download(values, count));
    figures.add_phases({phase}, log.read());
    figures.add_count("blocks", grid.blocks, "blocks");
  }

 private:
  void check_values(const std::vector<std::uint32_t>& values) const {
    std::uint32_t all_seeds = 0;
    std::uint32_t all_values = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      all_seeds ^= seed_of(index);
      all_values ^= values[index];
    }
    if (all_values != scrambled(all_seeds, rounds_)) {
      throw Failure("wrong result: the values do not have the expected checksum");
    }
  }

  int rounds_ = 10'000;
  int repeats_ = 3;
  bool fix_ = false;
};

}  // namespace

Listing gpu_underfilled() {
  return {.name = "gpu-underfilled",
          .shows_cause = true,
          .summary = "Runs one long computation on a few of the GPU's multiprocessors.",
          .create = create<GpuUnderfilled>};
}

}  // namespace cuperturb::workloads
