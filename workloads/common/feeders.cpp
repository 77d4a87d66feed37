#include "workloads/common/feeders.hpp"

#include <algorithm>

#include "workloads/common/host_cpu.hpp"
#include "workloads/common/thread_team.hpp"

namespace cuperturb::workloads {

void add_host_work_option(Options& options, int& host_us) {
  options.add_number("host-us", host_us, {0, 1'000'000}, "microseconds of CPU before each launch");
}

void run_feeders(const SpinBursts& bursts, const Feeders& feeders, Figures& figures) {
  SpinRig rig(bursts, {.grid = slim_grid()});
  ThreadTeam team(bursts.streams);
  const ThreadTeam::Task feed = [&](int member) {
    for (int kernel = member; kernel < bursts.kernels; kernel += bursts.streams) {
      work_on_host(std::chrono::microseconds(feeders.host_us));
      rig.launch(kernel);
    }
  };

  if (feeders.on_one_cpu) {
    // The team alone, so that the narrow mask ends with it.
    team.run([](int) { pin_to_one_cpu(); });
  }
  rig.warm_up([&] { team.run([&](int member) { rig.launch(member); }); });
  rig.measure([&] { team.run(feed); }, figures);

  std::vector<std::size_t> cpus(bursts.streams);
  team.run([&](int member) { cpus[member] = count_allowed_cpus(); });
  figures.add_count("feeder_cpus", *std::min_element(cpus.begin(), cpus.end()), "CPUs");
}

}  // namespace cuperturb::workloads
