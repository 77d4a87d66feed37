// What became of a trace's launches.
#pragma once

#include <cstdint>

#include "analysis/checks/match/blocked_calls.hpp"
#include "analysis/measure/work_links.hpp"
#include "analysis/study/traces/overdue_work.hpp"

namespace cuperturb {

/// Some launches, and how many of them returned only after their kernel had ended.
struct Returns {
  std::uint64_t launches = 0;
  std::uint64_t late = 0;  ///< Allowing for the error between the clocks.
  std::uint64_t strictly_late = 0;
  std::uint64_t late_in_a_row = 0;  ///< Too many, one after another, for a lost CPU to explain.

  [[nodiscard]] double late_share() const {
    return launches == 0 ? 0 : static_cast<double>(late) / static_cast<double>(launches);
  }
};

struct LaunchCensus {
  std::uint64_t submits_with_work = 0;
  std::uint64_t early = 0;          ///< Those whose work starts before the call does.
  std::uint64_t far_early = 0;      ///< By more than two clocks may differ.
  std::uint64_t without_work = 0;   ///< Kernel launches.
  std::uint64_t closed_graphs = 0;  ///< Graph launches whose kernels are not listed.
  std::uint64_t without_call = 0;   ///< Kernels.
  Returns all;                      ///< Empty without a clock to judge short kernels by.
  Returns telling;                  ///< Of kernels too long for a slow call to outlast.

  OverdueWork waited_for;

  void add(const LaunchCensus& other);
  [[nodiscard]] bool clocks_agree() const;
  /// Whether launches wait for their kernels, as a rule.
  [[nodiscard]] Blocking blocking() const;
  /// Whether more of them wait than in `earlier`, if only on some ranks or for a while.
  [[nodiscard]] bool blocks_more_than(const LaunchCensus& earlier) const;
};

/// Without one clock for calls and work, launches are judged by their lengths alone.
LaunchCensus take_census(const Timeline& timeline, const WorkLinks& links, bool has_one_clock);

}  // namespace cuperturb
