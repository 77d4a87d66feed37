#include "workloads/common/spin_bursts.hpp"

#include "workloads/common/phase.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {

void add_options(Options& options, SpinBursts& bursts) {
  options.add_number("kernels", bursts.kernels, {1, 100'000}, "kernels in each burst");
  options.add_number("kernel-us", bursts.kernel_us, {1, 1'000'000}, "microseconds a kernel runs");
  options.add_number("streams", bursts.streams, {1, 128}, "streams that share the kernels");
  options.add_repeats(bursts.repeats);
}

void run_spin_bursts(const SpinBursts& bursts, Figures& figures) {
  const DeviceNs kernel_ns = DeviceNs{1000} * bursts.kernel_us;
  const std::vector<Stream> streams = create_streams(bursts.streams);
  KernelLog log(streams.size() + static_cast<std::size_t>(bursts.kernels) * bursts.repeats);
  const auto launch = [&](int kernels) {
    for (int kernel = 0; kernel < kernels; ++kernel) {
      launch_spin(streams[kernel % bursts.streams].get(), kernel_ns, log.next());
    }
  };

  warm_up([&] { launch(bursts.streams); });
  const Phase phase = run_phase("burst", bursts.repeats, log, [&] { launch(bursts.kernels); });

  const KernelTimes times = log.read();
  check_durations(times.stamps, kernel_ns);
  figures.add_phases({phase}, times);
}

}  // namespace cuperturb::workloads
