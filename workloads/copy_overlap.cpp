// Copies hidden behind kernels. Each kernel fills the GPU, so there is no overlap between kernels
// to lose: only that between a kernel and a copy.
#include <string>

#include "workloads/common/phase.hpp"
#include "workloads/common/pipeline.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/accumulate.hpp"

namespace cuperturb::workloads {
namespace {

class CopyOverlap : public Workload {
 public:
  void add_options(Options& options) override {
    options.add_number("streams", streams_, {1, 32}, "streams, of one kernel and copy each");
    options.add_choice("order", order_, {"breadth", "depth"},
                       "breadth: all kernels, then all copies; depth: stream by stream");
    options.add_number("kernel-us", kernel_us_, {1, 1'000'000}, "microseconds a kernel runs");
    options.add_number("copy-mib", copy_mib_, {1, 256}, "MiB in each copy");
    options.add_repeats(repeats_);
  }

  void run(Figures& figures) override;

 private:
  int streams_ = 4;
  std::string order_ = "breadth";
  int kernel_us_ = 300;
  int copy_mib_ = 16;
  int repeats_ = 6;
};

void CopyOverlap::run(Figures& figures) {
  constexpr std::size_t phases_with_kernels = 3;
  constexpr std::size_t values_per_mib = (1 << 20) / sizeof(Pipeline::Value);
  const DeviceNs kernel_ns = DeviceNs{1000} * kernel_us_;
  const std::size_t chunks = streams_;
  const std::size_t values = chunks * copy_mib_ * values_per_mib;
  KernelLog log((1 + phases_with_kernels * repeats_) * chunks);
  const std::vector<Stream> streams = create_streams(chunks);
  const auto host = allocate_pinned<Pipeline::Value>(values);
  Pipeline pipeline({host.get(), values}, chunks, full_accumulate_grid(), log);

  const auto submit_kernels = [&](std::size_t streams_used) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      pipeline.compute(chunk, streams[chunk % streams_used].get(), kernel_ns);
    }
  };
  const auto submit_copies = [&](std::size_t streams_used) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      pipeline.copy(chunk, streams[chunk % streams_used].get());
    }
  };
  const auto submit_breadth_first = [&](std::size_t streams_used) {
    submit_kernels(streams_used);
    submit_copies(streams_used);
  };
  const Submit submit_depth_first = [&] {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      pipeline.compute(chunk, streams[chunk].get(), kernel_ns);
      pipeline.copy(chunk, streams[chunk].get());
    }
  };
  const Submit submit_overlapped =
      order_ == "depth" ? submit_depth_first : [&] { submit_breadth_first(chunks); };

  warm_up(submit_overlapped);
  const Phase copies = run_phase("copy_alone", repeats_, log, [&] { submit_copies(1); });
  const Phase kernels = run_phase("kernel_alone", repeats_, log, [&] { submit_kernels(1); });
  const Phase in_turn = run_phase("in_turn", repeats_, log, [&] { submit_breadth_first(1); });
  const Phase overlapped = run_phase("overlapped", repeats_, log, submit_overlapped);

  const KernelTimes times = log.read();
  check_durations(times.stamps, kernel_ns);
  pipeline.check_results();
  figures.add_phases({copies, kernels, in_turn, overlapped}, times);
  figures.add("overlap_speedup", median(in_turn.span_ms) / median(overlapped.span_ms), "x");
}

}  // namespace

Listing copy_overlap() {
  return {.name = "copy-overlap",
          .summary = "Times copies and kernels alone, in turn, and over streams.",
          .create = create<CopyOverlap>};
}

}  // namespace cuperturb::workloads
