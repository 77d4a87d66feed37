#include <algorithm>

#include "analysis/replay/dependency_graph.hpp"

namespace cuperturb {
namespace {

constexpr std::uint64_t warp_size = 32;
constexpr double schedulers_per_multiprocessor = 4;
constexpr std::uint64_t registers_per_allocation = 8;

std::uint64_t rounded_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

std::uint64_t resident_blocks(const Operation& kernel, std::uint64_t warps, const Device& device) {
  std::uint64_t blocks = device.warps_per_multiprocessor / warps;
  const auto limit_by = [&blocks](std::uint64_t available, std::uint64_t needed) {
    if (available > 0 && needed > 0) {
      blocks = std::min(blocks, available / needed);
    }
  };
  limit_by(device.blocks_per_multiprocessor, 1);
  limit_by(device.registers_per_multiprocessor,
           rounded_up(kernel.registers_per_thread, registers_per_allocation) * warps * warp_size);
  limit_by(device.shared_bytes_per_multiprocessor, std::uint64_t{kernel.shared_memory_kib} * 1024);
  return std::max<std::uint64_t>(blocks, 1);
}

}  // namespace

std::optional<KernelSize> size_of(const Operation& kernel, const Timeline& timeline) {
  const auto device = std::ranges::find(timeline.devices, kernel.device, &Device::id);
  const std::uint64_t warps = rounded_up(format::threads_in(kernel.amount), warp_size) / warp_size;
  if (kernel.kind != OperationKind::kernel || warps == 0 || device == timeline.devices.end() ||
      device->multiprocessors == 0 || device->warps_per_multiprocessor == 0) {
    return std::nullopt;
  }
  const double blocks_each =
      static_cast<double>(format::blocks_in(kernel.amount)) / device->multiprocessors;
  return KernelSize{
      std::min(1.0, blocks_each / static_cast<double>(resident_blocks(kernel, warps, *device))),
      std::min({1.0, blocks_each,
                blocks_each * static_cast<double>(warps) / schedulers_per_multiprocessor})};
}

LoadProfile::LoadProfile(const std::vector<Demand>& demands) {
  std::vector<std::pair<Nanoseconds, double>> changes;
  changes.reserve(2 * demands.size());
  for (const Demand& demand : demands) {
    changes.emplace_back(demand.start, demand.share);
    changes.emplace_back(demand.end, -demand.share);
  }
  std::ranges::sort(changes);
  levels_.reserve(changes.size());
  double demanded = 0;
  Level last;
  for (const auto& [time, change] : changes) {
    demanded += change;
    last = {time, std::clamp(demanded, 0.0, 1.0),
            last.used_before + last.share * static_cast<double>(time - last.since)};
    levels_.push_back(last);
  }
}

double LoadProfile::used_before(Nanoseconds time) const {
  const auto later = std::ranges::upper_bound(levels_, time, {}, &Level::since);
  if (later == levels_.begin()) {
    return 0;
  }
  const Level& level = *std::prev(later);
  return level.used_before + level.share * static_cast<double>(time - level.since);
}

}  // namespace cuperturb
