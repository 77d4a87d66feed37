#pragma once

#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// One process is one sample, so two traces give no interval. Instead each quantity has a margin
/// that lies well beyond what identical runs differ by.
class TwoTraces final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;
  [[nodiscard]] Decision decide(std::span<const Paired> pairs, Quantity quantity) const override;
};

}  // namespace cuperturb
