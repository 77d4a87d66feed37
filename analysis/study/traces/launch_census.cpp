#include "analysis/study/traces/launch_census.hpp"

#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

// Where lengths are all there is, only a kernel this long tells a blocked call from a slow one.
constexpr Nanoseconds telling_without_a_clock = 100 * microsecond;

class ReturnCounter {
 public:
  void add(bool is_late, bool is_strictly_late) {
    constexpr std::uint64_t shortest_row = 4;
    ++returns_.launches;
    returns_.late += is_late ? 1 : 0;
    returns_.strictly_late += is_late && is_strictly_late ? 1 : 0;
    row_ = is_late ? row_ + 1 : 0;
    if (row_ >= shortest_row) {
      returns_.late_in_a_row += row_ == shortest_row ? shortest_row : 1;
    }
  }

  [[nodiscard]] Returns returns() const {
    // Among very many launches, a short row can be chance.
    constexpr std::uint64_t one_in = 10;
    Returns counted = returns_;
    counted.late_in_a_row *= counted.late_in_a_row >= counted.launches / one_in ? 1 : 0;
    return counted;
  }

 private:
  Returns returns_;
  std::uint64_t row_ = 0;
};

void add_returns(Returns& sum, const Returns& more) {
  sum.launches += more.launches;
  sum.late += more.late;
  sum.strictly_late += more.strictly_late;
  sum.late_in_a_row += more.late_in_a_row;
}

}  // namespace

void LaunchCensus::add(const LaunchCensus& other) {
  submits_with_work += other.submits_with_work;
  early += other.early;
  far_early += other.far_early;
  without_work += other.without_work;
  closed_graphs += other.closed_graphs;
  without_call += other.without_call;
  add_returns(all, other.all);
  add_returns(telling, other.telling);
  waited_for.waits += other.waited_for.waits;
  waited_for.overdue += other.waited_for.overdue;
}

bool LaunchCensus::clocks_agree() const {
  return far_early <= submits_with_work / 100 && waited_for.overdue <= waited_for.waits / 10;
}

Blocking LaunchCensus::blocking() const {
  const Returns& judged = all.launches > 0 ? all : telling;
  if (judged.launches > 1 && judged.late_share() >= nearly_all_launches && telling.late > 0) {
    return Blocking::yes;
  }
  const auto most_return_early = [](const Returns& returns) {
    return 2 * returns.late < returns.launches;
  };
  return most_return_early(all) || most_return_early(telling) ? Blocking::no : Blocking::unknown;
}

bool LaunchCensus::blocks_more_than(const LaunchCensus& earlier) const {
  constexpr double clearly_more = 1.5;
  return earlier.telling.launches > 0 &&
         static_cast<double>(telling.late_in_a_row) >
             clearly_more * earlier.telling.late_share() * static_cast<double>(telling.launches);
}

LaunchCensus take_census(const Timeline& timeline, const WorkLinks& links, bool has_one_clock) {
  LaunchCensus census;
  ReturnCounter all;
  ReturnCounter telling;
  ReturnCounter by_length;
  for (const HostCall& call : timeline.calls) {
    if (call.kind == CallKind::other || !is_programs_own(call)) {
      continue;
    }
    const Operations work = links.work_of(call);
    if (call.kind == CallKind::graph_launch) {
      census.closed_graphs += work.empty() || work.front()->kind == OperationKind::graph ? 1 : 0;
    }
    if (work.empty()) {
      census.without_work += call.kind == CallKind::kernel_launch ? 1 : 0;
      continue;
    }
    const Operation& first = *work.front();
    ++census.submits_with_work;
    census.early += has_one_clock && first.start < call.begin ? 1 : 0;
    census.far_early += has_one_clock && first.start < call.begin - clock_slack ? 1 : 0;
    if (call.kind == CallKind::kernel_launch) {
      all.add(outlasts(call, first), first.end <= call.end);
      if (first.duration() >= telling_kernel_length) {
        telling.add(outlasts(call, first), first.end <= call.end);
      }
      if (first.duration() >= telling_without_a_clock) {
        by_length.add(call.duration() >= first.duration(), true);
      }
    }
  }
  census.waited_for = has_one_clock ? find_overdue_work(timeline, links) : OverdueWork{};
  const bool clock_tells = has_one_clock && census.clocks_agree();
  census.all = clock_tells ? all.returns() : Returns{};
  census.telling = (clock_tells ? telling : by_length).returns();
  census.without_call =
      std::ranges::count(links.orphans(), OperationKind::kernel, &Operation::kind);
  return census;
}

}  // namespace cuperturb
