// Copies hidden behind kernels. Each kernel fills the GPU, so there is no overlap between kernels
// to lose: only that between a kernel and a copy.
#include <cstdint>
#include <string>

#include "workloads/common/failure.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"
#include "workloads/kernels/accumulate.hpp"

namespace cuperturb::workloads {
namespace {

constexpr std::size_t values_per_mib = (1 << 20) / sizeof(std::uint32_t);

struct Settings {
  int streams = 4;
  std::string order = "breadth";
  int kernel_us = 300;
  int copy_mib = 16;
  int repeats = 6;
};

/// One chunk of data for each stream. A kernel updates a chunk, and a copy brings it to the host.
class Pipeline {
 public:
  Pipeline(const Settings& settings, KernelLog& log)
      : log_(log),
        kernel_ns_(DeviceNs{1000} * settings.kernel_us),
        chunk_size_(settings.copy_mib * values_per_mib),
        blocks_(blocks_that_fill_the_gpu()),
        streams_(create_streams(settings.streams)),
        device_(allocate_on_device<std::uint32_t>(chunks() * chunk_size_)),
        host_(allocate_pinned<std::uint32_t>(chunks() * chunk_size_)) {
    clear(device_, chunks() * chunk_size_);
  }

  void submit_copies() {
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      copy(chunk, streams_.front());
    }
  }

  void submit_kernels() {
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      compute(chunk, streams_.front());
    }
  }

  void submit_in_turn() {
    submit_kernels();
    submit_copies();
  }

  void submit_breadth_first() {
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      compute(chunk, streams_[chunk]);
    }
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      copy(chunk, streams_[chunk]);
    }
  }

  void submit_depth_first() {
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      compute(chunk, streams_[chunk]);
      copy(chunk, streams_[chunk]);
    }
  }

  /// Every kernel adds to what the last one left, so the final copies vouch for all of them.
  void check_results(const KernelTimes& times) const {
    check_durations(times.stamps, kernel_ns_);
    const std::size_t passes = log_.size() / chunks();
    for (std::size_t chunk = 0; chunk < chunks(); ++chunk) {
      for (std::size_t index = 0; index < chunk_size_; ++index) {
        if (host_[chunk * chunk_size_ + index] != accumulated_value(index, passes)) {
          throw Failure("wrong result: value " + std::to_string(index) + " of chunk " +
                        std::to_string(chunk));
        }
      }
    }
  }

 private:
  [[nodiscard]] std::size_t chunks() const { return streams_.size(); }

  void compute(std::size_t chunk, const Stream& stream) {
    launch_accumulate(stream.get(), blocks_, device_.get() + chunk * chunk_size_, chunk_size_,
                      kernel_ns_, log_.next());
  }

  void copy(std::size_t chunk, const Stream& stream) {
    const std::size_t offset = chunk * chunk_size_;
    check(
        cudaMemcpyAsync(host_.get() + offset, device_.get() + offset,
                        chunk_size_ * sizeof(std::uint32_t), cudaMemcpyDeviceToHost, stream.get()),
        "start a copy");
  }

  KernelLog& log_;
  DeviceNs kernel_ns_;
  std::size_t chunk_size_;
  unsigned blocks_;
  std::vector<Stream> streams_;
  DeviceArray<std::uint32_t> device_;
  PinnedArray<std::uint32_t> host_;
};

void run(const Settings& settings, Figures& figures) {
  constexpr std::size_t phases_with_kernels = 3;
  const int repeats = settings.repeats;
  KernelLog log((1 + phases_with_kernels * repeats) * settings.streams);
  Pipeline pipeline(settings, log);
  const Submit submit_overlapped = std::bind_front(
      settings.order == "depth" ? &Pipeline::submit_depth_first : &Pipeline::submit_breadth_first,
      &pipeline);

  warm_up(submit_overlapped);
  const Phase copies = run_phase("copy_alone", repeats, log, [&] { pipeline.submit_copies(); });
  const Phase kernels = run_phase("kernel_alone", repeats, log, [&] { pipeline.submit_kernels(); });
  const Phase in_turn = run_phase("in_turn", repeats, log, [&] { pipeline.submit_in_turn(); });
  const Phase overlapped = run_phase("overlapped", repeats, log, submit_overlapped);

  const KernelTimes times = log.read();
  pipeline.check_results(times);
  figures.add_phases({copies, kernels, in_turn, overlapped}, times);
  figures.add("overlap_speedup", median(in_turn.span_ms) / median(overlapped.span_ms), "x");
}

}  // namespace
}  // namespace cuperturb::workloads

int main(int argc, char** argv) {
  using namespace cuperturb::workloads;
  Settings settings;
  Options options("copy-overlap", "Times copies and kernels alone, in turn, and over streams.");
  options.add_number("streams", settings.streams, {1, 32}, "streams, of one kernel and copy each");
  options.add_choice("order", settings.order, {"breadth", "depth"},
                     "breadth: all kernels, then all copies; depth: stream by stream");
  options.add_number("kernel-us", settings.kernel_us, {1, 1'000'000}, "microseconds a kernel runs");
  options.add_number("copy-mib", settings.copy_mib, {1, 256}, "MiB in each copy");
  options.add_repeats(settings.repeats);
  return run_workload(options, argc, argv, [&](Figures& figures) { run(settings, figures); });
}
