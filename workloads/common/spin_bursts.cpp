#include "workloads/common/spin_bursts.hpp"

#include <algorithm>
#include <utility>

#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {

SpinRig::SpinRig(const SpinBursts& bursts, const SpinSetup& setup)
    : bursts_(bursts),
      grid_(setup.grid),
      kernel_ns_(DeviceNs{1000} * bursts.kernel_us),
      streams_(create_streams(bursts.streams, setup.stream_flags)),
      log_(streams_.size() + static_cast<std::size_t>(bursts.kernels) * bursts.repeats +
           setup.extra_launches) {}

void SpinRig::launch(int kernel) {
  log_.launch(launch_spin, stream_of(kernel), grid_, kernel_ns_);
}

void SpinRig::warm_up(const Submit& submit) {
  const DeviceNs full_ns = std::exchange(kernel_ns_, std::min(kernel_ns_, warm_up_kernel_ns));
  workloads::warm_up(submit);
  kernel_ns_ = full_ns;
}

void SpinRig::measure(const Submit& submit, Figures& figures) {
  const Phase phase = run_phase("burst", bursts_.repeats, log_, submit);
  const KernelTimes times = log_.read();
  std::vector<KernelStamp> on_own_streams;
  for (std::size_t kernel = phase.first_kernel; kernel < times.stamps.size(); ++kernel) {
    if (times.launches[kernel].stream != nullptr) {
      on_own_streams.push_back(times.stamps[kernel]);
    }
  }
  check_durations(on_own_streams, kernel_ns_);
  figures.add_phases({phase}, times);
}

void SpinRig::run(const Step& step, Figures& figures) {
  const auto take_steps = [&step](int count) {
    for (int kernel = 0; kernel < count; ++kernel) {
      step(kernel);
    }
  };
  warm_up([&] { take_steps(bursts_.streams); });
  measure([&] { take_steps(bursts_.kernels); }, figures);
}

void SpinRig::run(Figures& figures) {
  run([this](int kernel) { launch(kernel); }, figures);
}

void SpinWorkload::add_options(Options& options) {
  options.add_number("kernels", bursts.kernels, {1, 100'000}, "kernels in each burst");
  options.add_number("kernel-us", bursts.kernel_us, {1, 1'000'000}, "microseconds a kernel runs");
  options.add_number("streams", bursts.streams, {1, 128}, "streams that share the kernels");
  options.add_repeats(bursts.repeats);
}

void SpinCause::add_options(Options& options) {
  SpinWorkload::add_options(options);
  options.add_variant("fix", fix, fix_meaning_, repeats_with_fix_);
}

}  // namespace cuperturb::workloads
