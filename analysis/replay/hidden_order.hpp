// What the driver puts a kernel behind, although no stream or event says so: the loading of a
// kernel, and other streams in the same work queue. No call shows either, so each is assumed as
// the driver's settings have it, unless the profile shows the kernel not to wait.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "analysis/model/timeline.hpp"
#include "analysis/replay/simulator.hpp"
#include "cuperturb/evidence.hpp"

namespace cuperturb {

struct DriverSettings {
  std::size_t work_queues = 8;
  bool loads_lazily = true;
};

/// By the variables that an experiment was started with.
DriverSettings driver_settings_in(const Setting& setting);

/// Takes the kernel launches in order.
class HiddenOrder {
 public:
  explicit HiddenOrder(DriverSettings settings) : settings_(settings) {}

  /// Whether the launch loads its kernel. To be asked once for each.
  bool loads(const HostCall& launch);
  /// A load waits for all earlier work of its context, and all later kernels wait for the load.
  void place_load(const HostCall& launch, std::size_t task);
  /// Adds to the tasks that the launch's `work` comes after.
  void add_ahead(const HostCall& launch, const Operation& work, Simulator& gpu,
                 std::vector<std::size_t>& ahead);

 private:
  struct Queue {
    std::uint64_t stream = 0;
    std::optional<std::size_t> load{};  // the last that the stream is known to be behind
    Nanoseconds profiled_start = 0;     // of its last kernel,
    std::vector<std::size_t> ahead{};   // and what that waits for
  };
  struct Context {
    std::set<std::pair<NameId, std::uint64_t>> launched;
    std::optional<std::size_t> load;
    std::vector<Queue> queues;  // the last to be used comes last
  };

  DriverSettings settings_;
  std::map<std::uint16_t, Context> contexts_;
};

}  // namespace cuperturb
