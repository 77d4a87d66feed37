#pragma once

#include <optional>
#include <string>

#include "analysis/measure/program.hpp"

namespace cuperturb {

/// How the program's threads fared on the CPUs that they were allowed.
struct CpuSupply {
  /// How long one of the busy threads that share too few CPUs stood waiting for one.
  double crowded_ns = 0;
  std::string crowding;  ///< "4 busy threads share CPU 0"
  /// Set if a thread that submits work may use none of the CPUs next to the GPU.
  std::string distance;
};

CpuSupply cpu_supply_of(const Program& program, const std::optional<GpuCondition>& gpu);

}  // namespace cuperturb
