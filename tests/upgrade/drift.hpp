// Derives the built-in allowances from visits to one model of GPU between which nothing changed.
#pragma once

#include <map>
#include <span>

#include "analysis/model/change.hpp"
#include "analysis/model/names.hpp"

namespace cuperturb::testing {

inline constexpr EnumNames<DriftClass, 4> drift_class_names{{{
    {DriftClass::gpu, "gpu"},
    {DriftClass::host, "host"},
    {DriftClass::call, "call"},
    {DriftClass::setup, "setup"},
}}};

struct Drift {
  std::size_t figures = 0;  ///< Summed over all pairs of visits.
  double largest = 0;       ///< As a share, up or down.
  FigureKey where{};

  /// Half as much again, in logarithms: the next visit may drift further than these few did.
  [[nodiscard]] double allowance() const;
};

std::map<DriftClass, Drift> drift_among(std::span<const SmallResult> visits);

}  // namespace cuperturb::testing
