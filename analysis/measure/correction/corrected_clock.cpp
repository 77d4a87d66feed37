#include "analysis/measure/correction/corrected_clock.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cuperturb {
namespace {

Nanoseconds scaled(Nanoseconds time, double rate) {
  const double exact = static_cast<double>(time) * rate;
  // std::llround would be a library call, four times for each event.
  return static_cast<Nanoseconds>(exact + std::copysign(0.5, exact));
}

double rate_between(Nanoseconds to, Nanoseconds from) {
  return from > 0 ? static_cast<double>(to) / static_cast<double>(from) : 1;
}

auto place_of(const MovedSpan& span) {
  return std::tuple(span.row, span.from.begin, span.from.end);
}

std::map<std::uint32_t, TimeWarp> clocks_of_rows(std::vector<MovedSpan>& spans) {
  std::ranges::sort(spans, {}, place_of);
  std::map<std::uint32_t, TimeWarp> clocks;
  for (auto first = spans.begin(); first != spans.end();) {
    const auto past = std::ranges::upper_bound(spans, first->row, {}, &MovedSpan::row);
    clocks.try_emplace(first->row, std::span<const MovedSpan>(first, past), false);
    first = past;
  }
  return clocks;
}

}  // namespace

TimeWarp::TimeWarp(std::span<const MovedSpan> spans, bool keeps_rate) {
  for (const MovedSpan& span : spans) {
    from_.insert(from_.end(), {span.from.begin, span.from.end});
    to_.insert(to_.end(), {span.to.begin, span.to.end});
  }
  // Where threads took turns in another order, their points swap.
  std::ranges::sort(from_);
  std::ranges::sort(to_);
  if (keeps_rate) {
    outer_rate_ = rate_between(to_.back() - to_.front(), from_.back() - from_.front());
  }
}

Window TimeWarp::at(Window time) const {
  const auto before = [this](std::size_t later, Nanoseconds moment) {
    const std::size_t point = later == 0 ? 0 : later - 1;
    const double rate = later == 0 || later == from_.size()
                            ? outer_rate_
                            : rate_between(to_[later] - to_[point], from_[later] - from_[point]);
    return to_[point] + scaled(moment - from_[point], rate);
  };
  const auto later = std::ranges::upper_bound(from_, time.begin);
  // Most events end before the next point.
  const auto last = later == from_.end() || time.end < *later
                        ? later
                        : std::upper_bound(later, from_.end(), time.end);
  return {before(later - from_.begin(), time.begin), before(last - from_.begin(), time.end)};
}

void TimeWarp::follow(const TimeWarp& guide) {
  for (Nanoseconds& point : from_) {
    point = guide.at(point);
  }
}

CorrectedClock::CorrectedClock(std::vector<MovedSpan> calls)
    : host_(calls, true), threads_(clocks_of_rows(calls)) {
  // A thread that waits for another, as for a backward pass, has no points of its own meanwhile.
  for (auto& [thread, clock] : threads_) {
    clock.follow(host_);
  }
}

void CorrectedClock::set_streams(std::vector<MovedSpan> work,
                                 const std::vector<MovedSpan>& others) {
  streams_ = clocks_of_rows(work);
  exact_ = std::move(work);
  exact_.insert(exact_.end(), others.begin(), others.end());
  std::ranges::stable_sort(exact_, {}, place_of);
}

Window CorrectedClock::on_host(Window time) const {
  return host_.at(time);
}

Window CorrectedClock::on_thread(std::uint32_t thread, Window time) const {
  const Window shared = on_host(time);
  const auto own = threads_.find(thread);
  return own == threads_.end() ? shared : own->second.at(shared);
}

Window CorrectedClock::on_stream(std::uint32_t stream, Window time) const {
  const auto same =
      std::ranges::lower_bound(exact_, std::tuple(stream, time.begin, time.end), {}, place_of);
  if (same != exact_.end() && same->row == stream && same->from.begin == time.begin) {
    if (same->from.end == time.end) {
      return same->to;
    }
    // A flow ends where its work begins.
    if (time.length() == 0) {
      return {same->to.begin, same->to.begin};
    }
  }
  const auto own = streams_.find(stream);
  return own == streams_.end() ? on_host(time) : own->second.at(time);
}

}  // namespace cuperturb
