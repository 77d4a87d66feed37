#include "analysis/measure/correction/correction.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/replay/untraced_times.hpp"

namespace cuperturb {
namespace {

/// A submit outside the profile gets typical work of its like, since it can leave a backlog that
/// the profile's work stands behind.
std::vector<Operations> work_for_calls(const Trace& profile, const Timeline& plain,
                                       const Twins& twins) {
  const auto likeness = [](const HostCall& call) {
    return std::tuple(call.api, call.kernel, is_launch(call) ? call.subject : 0, call.amount);
  };
  std::vector<Operations> work(plain.calls.size());
  std::map<decltype(likeness({})), std::vector<Operations>> likes;
  for (const Twin& twin : twins.submits) {
    if (const Operations own = profile.work_of(*twin.profiled); !own.empty()) {
      likes[likeness(*twin.plain)].push_back(work[twin.plain - plain.calls.data()] = own);
    }
  }
  for (auto& [like, all] : likes) {
    std::ranges::nth_element(all, all.begin() + std::ssize(all) / 2, {}, [](Operations each) {
      return each.back()->end - each.front()->start;
    });
  }
  for (std::size_t index = 0; index < work.size(); ++index) {
    if (const HostCall& call = plain.calls[index]; work[index].empty() && is_made_submit(call)) {
      const auto like = likes.find(likeness(call));
      work[index] = like == likes.end() ? Operations{} : like->second[like->second.size() / 2];
    }
  }
  return work;
}

struct Placed {
  MovedSpan span;
  bool is_replayed = false;
};

/// Fits work that has no twin in after `free_at`, and before `taken_at`. It keeps its length, if
/// there is room for that.
void fit_between(std::span<Placed> lone, std::optional<Nanoseconds> free_at,
                 std::optional<Nanoseconds> taken_at) {
  const auto move_to = [](Window& time, Nanoseconds begin) {
    time = {begin, begin + time.length()};
  };
  std::optional<Nanoseconds> end = free_at;
  for (Placed& each : lone) {
    move_to(each.span.to, std::max(each.span.to.begin, end.value_or(each.span.to.begin)));
    end = each.span.to.end;
  }
  if (!taken_at || lone.empty()) {
    return;
  }
  Nanoseconds begin = *taken_at;
  for (std::size_t index = lone.size(); index-- > 0;) {
    Window& time = lone[index].span.to;
    begin = std::min(time.end, begin) - time.length();
    move_to(time, begin);
  }
  if (free_at && begin < *free_at) {
    const MovedSpan all{0, {begin, *taken_at}, {std::min(*free_at, *taken_at), *taken_at}};
    const TimeWarp squeeze({&all, 1}, false);
    for (Placed& each : lone) {
      each.span.to = squeeze.at(each.span.to);
    }
  }
}

void fit_lone_work(std::vector<Placed>& placed) {
  std::ranges::stable_sort(placed, {}, [](const Placed& each) { return each.span.row; });
  for (auto first = placed.begin(); first != placed.end();) {
    const std::uint32_t stream = first->span.row;
    const auto past = std::find_if(first, placed.end(), [stream](const Placed& each) {
      return each.is_replayed || each.span.row != stream;
    });
    const bool follows = first != placed.begin() && first[-1].span.row == stream;
    const bool precedes = past != placed.end() && past->span.row == stream;
    fit_between({first, past}, follows ? std::optional(first[-1].span.to.end) : std::nullopt,
                precedes ? std::optional(past->span.to.begin) : std::nullopt);
    first = precedes ? past + 1 : past;
  }
}

/// In the order of the profile's operations. Those without a twin start as their call returns.
std::vector<Placed> place_work(const Trace& profile, const Timeline& plain, const Twins& twins,
                               const Correction& correction, Nanoseconds offset) {
  const std::vector<Operation>& operations = profile.gpu()->operations;
  std::vector<Placed> placed(operations.size());
  const auto place = [&](const Operation& work, Nanoseconds start, bool is_replayed) {
    const Window time{start, start + untraced_length(work, *profile.gpu())};
    placed[&work - operations.data()] = {{work.stream, {work.start, work.end}, time}, is_replayed};
  };
  for (const Operation* work : profile.orphans()) {
    place(*work, correction.clock.on_host({work->start, work->start}).begin, false);
  }
  for (const HostCall& call : profile.host().calls) {
    for (const Operation* work : profile.work_of(call)) {
      const Nanoseconds issued = std::min(call.end, work->start);
      place(*work, correction.clock.on_thread(call.thread, {issued, issued}).begin, false);
    }
  }
  for (const Twin& twin : twins.submits) {
    const Operations work = profile.work_of(*twin.profiled);
    const Nanoseconds start = correction.rebuilt.starts[twin.plain - plain.calls.data()] + offset;
    const std::vector<Window> within = untraced_times(work, *profile.gpu());
    for (std::size_t index = 0; index < work.size(); ++index) {
      place(*work[index], start + within[index].begin, true);
    }
  }
  return placed;
}

void judge_waits(Correction& correction, const Twins& twins, Nanoseconds settled_at) {
  const auto is_settled = [settled_at](const Twin& twin) {
    return twin.plain->begin >= settled_at;
  };
  // A window can lie wholly within the warm-up.
  const bool has_settled = std::ranges::any_of(twins.submits, is_settled);
  Window plain{Window::all_time().end, 0};
  Window& profiled = correction.judged = plain;
  const auto extend = [](Window& time, const HostCall& call) {
    time = {std::min(time.begin, call.begin), std::max(time.end, call.end)};
  };
  for (const Twin& twin : twins.submits) {
    if (!has_settled || is_settled(twin)) {
      extend(plain, *twin.plain);
      extend(profiled, *twin.profiled);
    }
  }
  const std::vector<PredictedWait>& waits = correction.rebuilt.waits;
  const auto closing = std::ranges::find_if(waits, [&plain](const PredictedWait& wait) {
    return wait.call->end >= plain.end && !wait.call->has(format::call_query);
  });
  if (closing != waits.end()) {
    plain.end = closing->call->end;
  }
  for (const Twin& twin : twins.waits) {
    profiled.end = std::max(profiled.end, twin.plain->end <= plain.end ? twin.profiled->end : 0);
  }
  correction.errors = correction.rebuilt.errors_in({plain.begin, plain.end + 1});
}

void count_operations(Correction& correction, const std::vector<Placed>& placed,
                      const Trace& profile) {
  const Timeline& gpu = *profile.gpu();
  double judged = 0;
  double lone = 0;
  for (std::size_t index = 0; index < placed.size(); ++index) {
    const Operation& work = gpu.operations[index];
    if (is_canary_kernel(gpu.names[work.name])) {
      continue;
    }
    ++(placed[index].is_replayed ? correction.replayed_operations : correction.lone_operations);
    if (correction.judged.holds(work.start) && !profile.predates_calls(work)) {
      judged += 1;
      lone += placed[index].is_replayed ? 0 : 1;
    }
  }
  correction.lone_share = correction.replayed_operations == 0 ? 1 : lone / std::max(judged, 1.0);
}

}  // namespace

bool Correction::is_replayed() const {
  return lone_share <= thresholds.unmatched_share;
}

bool Correction::is_trusted() const {
  return is_replayed() && limits.partial_graphs == 0 && errors.is_within_bound();
}

Correction correct_profile(const Trace& profile, const Timeline& plain, const Twins& twins,
                           Nanoseconds settled_at, DriverSettings driver) {
  const Timeline& gpu = *profile.gpu();
  RebuiltTimeline rebuilt =
      rebuild_timeline(plain, work_for_calls(profile, plain, twins), gpu, driver);
  const Twin& first = twins.submits.front();
  const Nanoseconds offset = first.profiled->begin - rebuilt.time_of(first.plain->begin);
  const auto moved = [&](const Twin& twin) {
    return MovedSpan{
        twin.profiled->thread,
        {twin.profiled->begin, twin.profiled->end},
        {rebuilt.time_of(twin.plain->begin) + offset, rebuilt.time_of(twin.plain->end) + offset}};
  };
  std::vector<MovedSpan> calls = transformed(twins.submits, moved);
  append(calls, transformed(twins.waits, moved));
  Correction correction{CorrectedClock(std::move(calls)), std::move(rebuilt)};

  std::vector<Placed> placed = place_work(profile, plain, twins, correction, offset);
  judge_waits(correction, twins, settled_at);
  count_operations(correction, placed, profile);
  correction.limits = limits_of(profile, correction.judged);
  fit_lone_work(placed);
  // Kineto draws the host's waits on the streams that they are for.
  const auto drawn_waits = transformed(gpu.waits, [&correction](const HostCall& wait) {
    const Window time{wait.begin, wait.end};
    return MovedSpan{static_cast<std::uint32_t>(wait.stream), time, correction.clock.on_host(time)};
  });
  correction.clock.set_streams(transformed(placed, &Placed::span), drawn_waits);
  return correction;
}

}  // namespace cuperturb
