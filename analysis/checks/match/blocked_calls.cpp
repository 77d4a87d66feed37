#include "analysis/checks/match/blocked_calls.hpp"

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

const SubmitCalls* calls_in(const Sample& run, Signature work) {
  const auto found = run.gpu.calls.find(work);
  return found == run.gpu.calls.end() ? nullptr : &found->second;
}

/// Without a reference, the profiler's own trace tells.
double reference_work_ns(const Arms& arms, Signature work) {
  std::vector<double> durations;
  for (const Sample* reference : arms.references.empty() ? arms.attempts : arms.references) {
    if (const SubmitCalls* calls = calls_in(*reference, work); calls != nullptr && calls->work_ns) {
      durations.push_back(*calls->work_ns);
    }
  }
  return quantile(durations, 0);
}

struct RoundCounts {
  std::size_t rounds = 0;
  std::size_t much_slower = 0;
  std::size_t outlasts_in_baseline = 0;
  std::size_t outlasts_when_profiled = 0;
  std::size_t some_newly_outlast = 0;
  std::size_t with_timeline = 0;
  std::size_t seen_returning_late = 0;
};

RoundCounts count_rounds(const Arms& arms, Signature work, CallVerdict& verdict) {
  const double nearly_the_work = (1 - thresholds.recorded_excess) * verdict.work_ns;
  RoundCounts counts;
  for (const RunPair& pair : arms.pairs) {
    const SubmitCalls* baseline = calls_in(*pair.baseline, work);
    const SubmitCalls* profiled = calls_in(*pair.profiled, work);
    if (baseline == nullptr || profiled == nullptr) {
      continue;
    }
    verdict.call_ns.push_back({baseline->call_ns, profiled->call_ns});
    ++counts.rounds;
    counts.much_slower +=
        profiled->call_ns > (1 + thresholds.blocked_call_growth) * baseline->call_ns ? 1 : 0;
    counts.outlasts_in_baseline += baseline->call_ns >= nearly_the_work ? 1 : 0;
    counts.outlasts_when_profiled += profiled->call_ns >= nearly_the_work ? 1 : 0;
    const double long_call =
        std::max(nearly_the_work, static_cast<double>(thresholds.long_work_untimed));
    counts.some_newly_outlast +=
        profiled->slow_call_ns >= long_call && baseline->slow_call_ns < long_call / 2 ? 1 : 0;
    if (profiled->late_share) {
      ++counts.with_timeline;
      counts.seen_returning_late += *profiled->late_share >= 1 - thresholds.unblocked_share ? 1 : 0;
    }
  }
  return counts;
}

Blocking judge_calls(const CallVerdict& verdict, const RoundCounts& counts,
                     const CanaryCheck& canary) {
  const auto most = [&counts](std::size_t hits) { return 2 * hits > counts.rounds; };
  const bool has_timeline = counts.with_timeline == counts.rounds;
  const bool work_is_long = verdict.work_ns >= static_cast<double>(thresholds.long_work);
  const CallKind kind = verdict.example->kind;
  if (!most(counts.much_slower) || !most(counts.outlasts_when_profiled) ||
      (work_is_long && most(counts.outlasts_in_baseline)) ||
      (work_is_long && has_timeline && !most(counts.seen_returning_late))) {
    // A profiler that covers part of the run leaves the quickest calls as they were.
    const bool may_block_at_times = !most(counts.outlasts_when_profiled) &&
                                    kind != CallKind::graph_launch &&
                                    most(counts.some_newly_outlast);
    return may_block_at_times ? Blocking::unknown : Blocking::no;
  }
  const bool is_long_graph = kind == CallKind::graph_launch && work_is_long;
  if ((kind == CallKind::kernel_launch || is_long_graph) && canary.newly_fails()) {
    return Blocking::yes;
  }
  // A graph starts running while its launch call is still at work, so its length proves nothing.
  const bool length_tells = kind != CallKind::graph_launch && work_is_long;
  if (length_tells && repeats(counts.outlasts_when_profiled, counts.rounds) &&
      (has_timeline || verdict.work_ns >= static_cast<double>(thresholds.long_work_untimed))) {
    return Blocking::yes;
  }
  // Whatever the length of its work, a short call has not outlasted a long one.
  const bool length_may_tell =
      verdict.work_ns == 0 && kind != CallKind::graph_launch &&
      median_of(verdict.call_ns, [](Paired call) { return call.profiled; }) >=
          (1 - thresholds.recorded_excess) * static_cast<double>(thresholds.long_work);
  return !length_tells && !length_may_tell && canary.clears_profiler() ? Blocking::no
                                                                       : Blocking::unknown;
}

/// The launches of the traces themselves stand in for the canary's.
void weigh_returns(BlockedCalls& blocked, const Sample& before, const Sample& after) {
  const LaunchReturns& earlier = before.traced.value().returns;
  const LaunchReturns& later = after.traced.value().returns;
  blocked.all_launches =
      (earlier.blocking() == Blocking::no && later.blocking() == Blocking::yes) ||
      later.blocks_more_than(earlier);
  blocked.may_all_block = earlier.blocking() == Blocking::no &&
                          later.blocking() == Blocking::unknown &&
                          later.all.late_share() >= 1 - thresholds.unblocked_share;
  blocked.advice = blocked.all_launches ? Reason::unblock_after : Reason::none;
  for (auto& [work, call] : blocked.calls) {
    if (call.blocking == Blocking::yes && !blocked.all_launches &&
        after.gpu.submitted.at(work).times < thresholds.late_calls_in_a_row) {
      call.blocking = Blocking::unknown;
    }
  }
}

template <typename Test>
bool any_call_in(const BlockedCalls& blocked, const BurstGroup& burst, Test test) {
  return std::any_of(burst.work.begin(), burst.work.end(), [&](Signature work) {
    const auto found = blocked.calls.find(work);
    return found != blocked.calls.end() && test(found->second);
  });
}

}  // namespace

bool BlockedCalls::blocks_launches_in(const BurstGroup& burst) const {
  return (all_launches && burst.launches_kernels) ||
         any_call_in(*this, burst, [](const CallVerdict& call) {
           return call.blocking == Blocking::yes && call.example->kind != CallKind::copy;
         });
}

bool BlockedCalls::blocks_anything_in(const BurstGroup& burst) const {
  return blocks_launches_in(burst) || any_call_in(*this, burst, [](const CallVerdict& call) {
           return call.blocking == Blocking::yes;
         });
}

bool BlockedCalls::may_block_in(const BurstGroup& burst) const {
  return any_call_in(*this, burst,
                     [](const CallVerdict& call) { return call.blocking != Blocking::no; });
}

BlockedCalls find_blocked_calls(const Arms& arms, const CanaryCheck& canary) {
  BlockedCalls blocked;
  if (arms.pairs.empty()) {
    return blocked;
  }
  blocked.all_launches = canary.newly_fails();
  for (const auto& [work, calls] : arms.pairs.front().baseline->gpu.calls) {
    CallVerdict verdict{&calls, Blocking::unknown, reference_work_ns(arms, work), {}};
    const RoundCounts counts = count_rounds(arms, work, verdict);
    if (counts.rounds == 0) {
      continue;
    }
    verdict.blocking = judge_calls(verdict, counts, canary);
    // Autotuners launch each candidate a few times beside a busy compiler.
    if (verdict.blocking == Blocking::unknown && !calls.after_warm_up) {
      continue;
    }
    if (calls.kind == CallKind::kernel_launch && counts.outlasts_when_profiled == 0) {
      blocked.all_launches = false;
    }
    blocked.calls.emplace(work, std::move(verdict));
  }
  if (const RunPair& pair = arms.pairs.front(); pair.baseline->traced) {
    weigh_returns(blocked, *pair.baseline, *pair.profiled);
  }
  return blocked;
}

}  // namespace cuperturb
