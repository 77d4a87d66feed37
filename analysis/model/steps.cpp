#include "analysis/model/steps.hpp"

#include <cmath>

namespace cuperturb {

void StepSums::add(const StepSums& other) {
  steps += other.steps;
  host.add(other.host);
  effort.add(other.effort);
  steps_on_gpu += other.steps_on_gpu;
  gpu.add(other.gpu);
  probes.add(other.probes.ns, other.probes.count);
  cpu_wait_ns += other.cpu_wait_ns;
  host_functions += other.host_functions;
  quick_launches.add(other.quick_launches.ns, other.quick_launches.count);
}

std::optional<GpuTimes> StepSums::mean_gpu() const {
  if (2 * steps_on_gpu <= steps) {
    return std::nullopt;
  }
  GpuTimes mean;
  mean.add(gpu, 1 / steps_on_gpu);
  return mean;
}

std::span<const StepBlock> Steps::blocks_in(StepRange range) const {
  const auto first = std::ranges::partition_point(
      blocks, [range](const StepBlock& block) { return block.range.to <= range.from; });
  return {first, std::partition_point(first, blocks.end(), [range](const StepBlock& block) {
            return range.size() > 0 && block.range.from < range.to;
          })};
}

StepSums Steps::sums_in(StepRange range) const {
  StepSums sums;
  for (const StepBlock& block : blocks_in(range)) {
    sums.add(block.sums);
  }
  return sums;
}

Window Steps::typical_in(StepRange range) const {
  const double mean = sums_in(range).step_ns();
  return std::ranges::min(blocks_in(range), {},
                          [mean](const StepBlock& block) {
                            return std::abs(static_cast<double>(block.first_step.length()) - mean);
                          })
      .first_step;
}

}  // namespace cuperturb
