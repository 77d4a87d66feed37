#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

// With each piece of work as half a load, the load is whole wherever two or more run.
constexpr double half = 0.5;

std::map<std::uint8_t, LoadProfile> loads_by_device(const Burst& burst) {
  std::map<std::uint8_t, std::vector<LoadProfile::Demand>> demands;
  for (const Submit& submit : burst.submits) {
    for (const Operation* operation : submit.operations) {
      demands[operation->device].push_back({operation->start, operation->end, half});
    }
  }
  return {demands.begin(), demands.end()};
}

bool runs_alone(const Operation& kernel, const LoadProfile& load) {
  const auto duration = static_cast<double>(kernel.duration());
  return load.used_between(kernel.start, kernel.end) / half - duration <=
         thresholds.underfilling_company * duration;
}

std::optional<Cost> cost_of_small_kernels(const DependencyGraph& graph) {
  const std::map<std::uint8_t, LoadProfile> loads = loads_by_device(graph.burst());
  Cost cost;
  double greatest = 0;
  for (const Submit& submit : graph.burst().submits) {
    for (const Operation* kernel : submit.operations) {
      const auto size = size_of(*kernel, graph.gpu());
      if (kernel->duration() < thresholds.underfilling_length || kernel->communicates || !size ||
          size->reach >= thresholds.underfilling_reach ||
          !runs_alone(*kernel, loads.at(kernel->device))) {
        continue;
      }
      const double idle = static_cast<double>(kernel->duration()) * (1 - size->reach);
      cost.ns += idle;
      if (idle > greatest) {
        greatest = idle;
        cost.place = graph.places().of(*kernel, *submit.call);
      }
    }
  }
  return cost.ns > 0 ? std::optional(cost) : std::nullopt;
}

}  // namespace

constexpr CauseRule gpu_underfilled_rule{
    CauseKind::gpu_underfilled,
    cost_of_small_kernels,
    {"A long kernel has too few blocks or warps for this GPU, and nothing runs beside it.",
     "Launch at least one block of 128 threads for each multiprocessor, or run independent work on "
     "other streams."}};

}  // namespace cuperturb
