// What became of a trace's launches, and whether its two clocks agree.
#pragma once

#include <cstdint>

#include "analysis/model/blocking.hpp"
#include "analysis/model/trace.hpp"

namespace cuperturb {

struct TraceCounts {
  std::uint64_t submits_with_work = 0;
  std::uint64_t early = 0;          ///< Those whose work starts before the call does.
  std::uint64_t far_early = 0;      ///< By more than two clocks may differ.
  std::uint64_t without_work = 0;   ///< Kernel launches.
  std::uint64_t closed_graphs = 0;  ///< Graph launches whose kernels are not listed.
  std::uint64_t without_call = 0;   ///< Kernels.
  std::uint64_t waits = 0;  ///< That began while their work was under way, blocked launches too.
  /// Those after which the work seems to go on: the sign of a GPU clock that runs ahead.
  std::uint64_t overdue = 0;
  LaunchReturns returns;

  void add(const TraceCounts& other);
  [[nodiscard]] bool clocks_agree() const;
};

/// Without one clock for calls and work, launches are judged by their lengths alone.
TraceCounts count_in(const Trace& trace, bool has_one_clock);

}  // namespace cuperturb
