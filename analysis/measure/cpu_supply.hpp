#pragma once

#include <optional>

#include "analysis/measure/program.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

CpuSupply cpu_supply_of(const Program& program, const std::optional<GpuCondition>& gpu);

}  // namespace cuperturb
