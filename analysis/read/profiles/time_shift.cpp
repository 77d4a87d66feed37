#include "analysis/read/profiles/time_shift.hpp"

#include <algorithm>
#include <limits>

namespace cuperturb {
namespace {

/// Visits the beginning and the end of every item of every list.
template <typename Visit>
void for_each_span(Timeline& timeline, std::size_t most_of_a_list, Visit visit) {
  const auto visit_list = [&](auto& list, auto begin) {
    for (std::size_t index = 0; index < std::min(list.size(), most_of_a_list); ++index) {
      visit(list[index].*begin, list[index].end);
    }
  };
  visit_list(timeline.operations, &Operation::start);
  visit_list(timeline.calls, &HostCall::begin);
  visit_list(timeline.waits, &HostCall::begin);
  visit_list(timeline.ranges, &NamedSpan::begin);
  visit_list(timeline.overheads, &NamedSpan::begin);
}

}  // namespace

void shift_times(Timeline& timeline, Nanoseconds shift) {
  for_each_span(timeline, std::numeric_limits<std::size_t>::max(),
                [shift](Nanoseconds& begin, Nanoseconds& end) {
                  begin += shift;
                  end += shift;
                });
}

void bring_times_near_zero(ImportedTrace& trace) {
  constexpr Nanoseconds long_ago = 86'400 * second;
  Nanoseconds earliest = std::numeric_limits<Nanoseconds>::max();
  for (ImportedProcess& process : trace.processes) {
    for_each_span(process.timeline, 1, [&earliest](Nanoseconds begin, Nanoseconds /*end*/) {
      earliest = std::min(earliest, begin);
    });
  }
  if (earliest <= 0 || earliest > long_ago) {
    for (ImportedProcess& process : trace.processes) {
      shift_times(process.timeline, microsecond - earliest);
    }
  }
}

}  // namespace cuperturb
