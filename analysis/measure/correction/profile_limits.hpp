// What a profile cannot tell, however well its replay predicts the waits.
#pragma once

#include <cstddef>

#include "analysis/model/trace.hpp"

namespace cuperturb {

struct ProfileLimits {
  std::size_t whole_graphs = 0;    ///< Launches that are one piece of work each.
  std::size_t partial_graphs = 0;  ///< Launches whose nodes the tracer has not all timed.
  /// The share of the rebuilt kernels' time that may go into starting and ending them.
  double edge_share = 0;
  /// By which the kernels are longer in the profile than rebuilt.
  double lengthened_by = 0;

  /// So short that a kernel's own clock would give another busy share and overlap.
  [[nodiscard]] bool has_short_kernels() const;
  [[nodiscard]] bool lengthens_kernels() const;
};

/// Of the work that was submitted in `time`.
ProfileLimits limits_of(const Trace& profile, Window time);

}  // namespace cuperturb
