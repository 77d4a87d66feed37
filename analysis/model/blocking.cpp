#include "analysis/model/blocking.hpp"

#include "analysis/model/thresholds.hpp"

namespace cuperturb {

void Returns::add(bool is_late, bool is_strictly_late) {
  ++launches;
  late += is_late ? 1 : 0;
  strictly_late += is_late && is_strictly_late ? 1 : 0;
  row = is_late ? row + 1 : 0;
  if (row >= thresholds.late_calls_in_a_row) {
    late_in_a_row += row == thresholds.late_calls_in_a_row ? row : 1;
  }
}

void Returns::add(const Returns& other) {
  launches += other.launches;
  late += other.late;
  strictly_late += other.strictly_late;
  // Among very many launches, a short row can be chance.
  if (static_cast<double>(other.late_in_a_row) >=
      thresholds.unblocked_share * static_cast<double>(other.launches)) {
    late_in_a_row += other.late_in_a_row;
  }
}

double Returns::late_share() const {
  return launches == 0 ? 0 : static_cast<double>(late) / static_cast<double>(launches);
}

void LaunchReturns::add(const HostCall& launch, const Operation& kernel) {
  all.add(outlasts(launch, kernel), kernel.end <= launch.end);
  if (kernel.duration() >= thresholds.telling_kernel) {
    telling.add(outlasts(launch, kernel), kernel.end <= launch.end);
  }
}

void LaunchReturns::add_by_length(const HostCall& launch, const Operation& kernel) {
  if (kernel.duration() >= thresholds.long_work) {
    telling.add(launch.duration() >= kernel.duration(), true);
  }
}

void LaunchReturns::add(const LaunchReturns& other) {
  all.add(other.all);
  telling.add(other.telling);
}

Blocking LaunchReturns::blocking() const {
  const Returns& judged = all.launches > 0 ? all : telling;
  if (judged.launches > 1 && judged.late_share() >= 1 - thresholds.unblocked_share &&
      telling.late > 0) {
    return Blocking::yes;
  }
  const auto most_return_early = [](const Returns& returns) {
    return 2 * returns.late < returns.launches;
  };
  return most_return_early(all) || most_return_early(telling) ? Blocking::no : Blocking::unknown;
}

bool LaunchReturns::blocks_more_than(const LaunchReturns& earlier) const {
  return earlier.telling.launches > 0 &&
         static_cast<double>(telling.late_in_a_row) > (1 + thresholds.blocked_call_growth) *
                                                          earlier.telling.late_share() *
                                                          static_cast<double>(telling.launches);
}

}  // namespace cuperturb
