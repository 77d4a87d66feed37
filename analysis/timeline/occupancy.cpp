#include "analysis/timeline/occupancy.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace cuperturb {
namespace {

struct Edge {
  std::uint8_t device;
  Nanoseconds time;
  int step;  // Ends sort before starts, so intervals that only touch do not overlap.
  bool is_kernel;
 bool communicates;

 bool operator<(const Edge& other) const {
    return std::tie(device, time, step) < std::tie(other.device, other.time, other.step);
  }
};

std::vector<Edge> sorted_edges(std::span<const Operation* const> operations) {
  std::vector<Edge> edges;
  edges.reserve(2 * operations.size());
  for (const Operation* operation : operations) {
    const bool is_kernel = operation->kind == OperationKind::kernel;
    if (is_kernel || operation->kind == OperationKind::copy) {
      edges.push_back({operation->device, operation->start, +1, is_kernel, operation->communicates});
      edges.push_back({operation->device, operation->end, -1, is_kernel, operation->communicates});
    }
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

}  // namespace

Occupancy occupancy_of(std::span<const Operation* const> operations) {
  Occupancy occupancy;
  std::int64_t kernels = 0;
  std::int64_t copies = 0;
 std::int64_t communicating = 0;
  Nanoseconds previous = 0;
  for (const Edge& edge : sorted_edges(operations)) {
    // Both counts are zero between two devices, so that stretch adds nothing.
    const Nanoseconds stretch = edge.time - previous;
    occupancy.kernel_time += kernels * stretch;
    occupancy.copy_time += copies * stretch;
    occupancy.kernel_busy += kernels > 0 ? stretch : 0;
    occupancy.copy_busy += copies > 0 ? stretch : 0;
    occupancy.both_busy += kernels > 0 && copies > 0 ? stretch : 0;
    occupancy.communication_busy += communicating > 0 ? stretch : 0;
    occupancy.communication_hidden += communicating > 0 && kernels > communicating ? stretch : 0;
    communicating += edge.communicates ? edge.step : 0;
    (edge.is_kernel ? kernels : copies) += edge.step;
    occupancy.peak_kernels = std::max(occupancy.peak_kernels, kernels);
    previous = edge.time;
  }
  return occupancy;
}

}  // namespace cuperturb
