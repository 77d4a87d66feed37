#include <algorithm>

#include "analysis/causes/causes.hpp"
#include "analysis/timeline/kernel_size.hpp"

namespace cuperturb {
namespace {

// Spreading a shorter kernel out would gain little over what its launch costs.
constexpr Nanoseconds long_kernel = 200 * microsecond;
constexpr double too_little_reach = 0.5;

struct Placed {
  const Operation* operation;
  const HostCall* call;
};

std::vector<Placed> by_device_and_start(const Burst& burst) {
  std::vector<Placed> all;
  for (const Submit& submit : burst.submits) {
    for (const Operation* operation : submit.operations) {
      all.push_back({operation, submit.call});
    }
  }
  std::sort(all.begin(), all.end(), [](const Placed& a, const Placed& b) {
    return std::pair(a.operation->device, a.operation->start) <
           std::pair(b.operation->device, b.operation->start);
  });
  return all;
}

std::optional<Toll> toll_of_small_kernels(const Scene& scene) {
  const std::vector<Placed> all = by_device_and_start(scene.burst());
  std::map<std::uint8_t, Nanoseconds> busy_until;
  double total = 0;
  double greatest = 0;
  const Placed* worst = nullptr;
  for (auto each = all.begin(); each != all.end(); ++each) {
    const Operation& kernel = *each->operation;
    const auto next = std::next(each);
    const Nanoseconds edge = kernel.duration() / 10;
    const bool is_alone = busy_until[kernel.device] <= kernel.start + edge &&
                          (next == all.end() || next->operation->device != kernel.device ||
                           next->operation->start >= kernel.end - edge);
    busy_until[kernel.device] = std::max(busy_until[kernel.device], kernel.end);
    const auto size = size_of(kernel, scene.gpu());
    if (is_alone && kernel.duration() >= long_kernel && size && size->reach < too_little_reach) {
      const double idle = static_cast<double>(kernel.duration()) * (1 - size->reach);
      total += idle;
      worst = idle > greatest ? &*each : worst;
      greatest = std::max(greatest, idle);
    }
  }
  if (worst == nullptr) {
    return std::nullopt;
  }
  return Toll{total, scene.places().of(*worst->operation, *worst->call)};
}

}  // namespace

constexpr CauseRule gpu_underfilled_rule{
    CauseKind::gpu_underfilled, toll_of_small_kernels,
    "A long kernel has too few blocks or warps for this GPU, and nothing runs beside it.",
    "Launch at least one block of 128 threads for each multiprocessor, or run independent work on "
    "other streams."};

}  // namespace cuperturb
