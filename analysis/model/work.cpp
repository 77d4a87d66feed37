#include "analysis/model/work.hpp"

#include <algorithm>
#include <cmath>

namespace cuperturb {

void HostTimes::add(const HostTimes& other, double weight) {
  span += weight * other.span;
  waiting += weight * other.waiting;
  launching += weight * other.launching;
  in_launches += weight * other.in_launches;
  in_any_launch += weight * other.in_any_launch;
  waits += weight * other.waits;
}

void GpuTimes::add(const GpuTimes& other, double weight) {
  kernels += weight * other.kernels;
  kernel_time += weight * other.kernel_time;
  kernel_busy += weight * other.kernel_busy;
  copy_time += weight * other.copy_time;
  host_copy_time += weight * other.host_copy_time;
  memset_time += weight * other.memset_time;
  hidden_copy_time += weight * other.hidden_copy_time;
  held_back += weight * other.held_back;
  held_back_known &= other.held_back_known;
  in_stream_overlap += weight * other.in_stream_overlap;
  has_graph_nodes |= other.has_graph_nodes;
  communication += weight * other.communication;
  hidden_communication += weight * other.hidden_communication;
  has_parallel_paths |= other.has_parallel_paths;
}

Window GpuWork::settled() const {
  const auto last = std::ranges::max_element(loops, {}, &Steps::ended_at);
  return {std::max(first_submit, settled_at),
          last != loops.end() && last->ended_at >= last_submit ? last->ended_at : last_wait};
}

void Cost::add(const Cost& other) {
  // A weighted majority vote needs no list of ranges, which some programs number by the step.
  const double lead = lead_ns + (other.place.range == place.range ? other.ns : -other.ns);
  const double total = ns + other.ns;
  if (lead < 0 || other.ns > ns) {
    *this = other;
  }
  ns = total;
  lead_ns = std::abs(lead);
}

}  // namespace cuperturb
