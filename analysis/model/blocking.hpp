// The one definition of "a launch blocks".
#pragma once

#include <cstdint>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// Whether the call returned only after its work had ended. Half the work's length absorbs the
/// error between two clocks. A call that a full queue holds back returns long before that.
inline bool outlasts(const HostCall& call, Window work) {
  return call.duration() >= work.length() && work.end <= call.end + work.length() / 2;
}

inline bool outlasts(const HostCall& call, const Operation& work) {
  return outlasts(call, Window{work.start, work.end});
}

enum class Blocking { no, yes, unknown };

/// Some launches, and how many of them outlasted their kernel.
struct Returns {
  std::uint64_t launches = 0;
  std::uint64_t late = 0;
  std::uint64_t strictly_late = 0;  ///< With no allowance for the clocks.
  std::uint64_t late_in_a_row = 0;  ///< Too many, one after another, for a lost CPU to explain.
  std::uint64_t row = 0;

  void add(bool is_late, bool is_strictly_late);
  void add(const Returns& other);
  [[nodiscard]] double late_share() const;
};

struct LaunchReturns {
  Returns all;      ///< Empty without a clock to judge short kernels by.
  Returns telling;  ///< Of kernels too long for a slow call to outlast.

  void add(const HostCall& launch, const Operation& kernel);
  /// Where calls and work are not on one clock.
  void add_by_length(const HostCall& launch, const Operation& kernel);
  void add(const LaunchReturns& other);

  /// Whether launches wait for their kernels, as a rule.
  [[nodiscard]] Blocking blocking() const;
  /// Whether more of them wait than in `earlier`, if only on some ranks or for a while.
  [[nodiscard]] bool blocks_more_than(const LaunchReturns& earlier) const;
};

}  // namespace cuperturb
