// Bursts of kernels of a set length, dealt out over streams: the base of most workloads.
#pragma once

#include <functional>
#include <vector>

#include "workloads/common/grid.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/common/workload.hpp"

namespace cuperturb::workloads {

struct SpinBursts {
  int kernels = 1;  ///< In each burst, over all streams.
  int kernel_us = 1;
  int streams = 1;
  int repeats = 1;
};

struct SpinSetup {
  Grid grid{};
  unsigned stream_flags = cudaStreamNonBlocking;
  std::size_t extra_launches = 0;  ///< Beyond the bursts' kernels and one a stream to warm up.
};

/// The streams and the log of one run.
class SpinRig {
 public:
  /// Submits the kernel with this index in its burst, and whatever goes with it.
  using Step = std::function<void(int kernel)>;

  explicit SpinRig(const SpinBursts& bursts, const SpinSetup& setup = {});

  [[nodiscard]] cudaStream_t stream_of(int kernel) const {
    return streams_[kernel % streams_.size()].get();
  }
  [[nodiscard]] DeviceNs kernel_ns() const { return kernel_ns_; }
  KernelLog& log() { return log_; }

  /// Launches the plain kernel on `stream_of(kernel)`.
  void launch(int kernel);

  /// Meanwhile `kernel_ns()` is short.
  void warm_up(const Submit& submit);

  /// Times the phase `burst`, checks that the kernels on the rig's streams ran their full length,
  /// and adds the figures.
  void measure(const Submit& submit, Figures& figures);

  /// Warms up with one step for each stream, then measures bursts of one step for each kernel.
  void run(const Step& step, Figures& figures);
  void run(Figures& figures);

 private:
  SpinBursts bursts_;
  Grid grid_;
  DeviceNs kernel_ns_;
  std::vector<Stream> streams_;
  KernelLog log_;
};

/// As it stands, runs one-block kernels and nothing else.
class SpinWorkload : public Workload {
 public:
  explicit SpinWorkload(const SpinBursts& defaults) : bursts(defaults) {}

  void add_options(Options& options) override;
  void run(Figures& figures) override { SpinRig(bursts).run(figures); }

 protected:
  SpinBursts bursts;
};

/// A `SpinWorkload` with the switch `--fix`.
class SpinCause : public SpinWorkload {
 public:
  /// Bursts of 8 ms while the kernels run in turn, and of 2 ms once they overlap.
  static constexpr SpinBursts four_streams{
      .kernels = 4, .kernel_us = 2000, .streams = 4, .repeats = 5};

  explicit SpinCause(const char* fix_meaning, const SpinBursts& defaults = four_streams,
                     int repeats_with_fix = 20)
      : SpinWorkload(defaults), fix_meaning_(fix_meaning), repeats_with_fix_(repeats_with_fix) {}

  void add_options(Options& options) override;

 protected:
  bool fix = false;

 private:
  const char* fix_meaning_;
  int repeats_with_fix_;
};

}  // namespace cuperturb::workloads
