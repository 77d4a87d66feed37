// Asynchronous calls now return only after their work has ended.
#include <algorithm>

#include "analysis/checks/check.hpp"

namespace cuperturb {
namespace {

/// The call with the longest work among those in this state; a launch before a copy.
const CallVerdict* clearest_call(const BlockedCalls& blocked, Blocking state) {
  const auto rank = [](const CallVerdict& call) {
    return std::pair(call.example->kind != CallKind::copy, call.work_ns);
  };
  const CallVerdict* clearest = nullptr;
  for (const auto& [work, call] : blocked.calls) {
    if (call.blocking == state && (clearest == nullptr || rank(call) > rank(*clearest))) {
      clearest = &call;
    }
  }
  return clearest;
}

Message name_of_call(const CallVerdict& call) {
  return {call.example->kind == CallKind::kernel_launch ? Reason::launch_of : Reason::quoted,
          call.example->name};
}

Verdict found_blocking(const Comparison& comparison, const CallVerdict* call) {
  const bool copies_too = std::ranges::any_of(comparison.blocked.calls, [](const auto& entry) {
    return entry.second.blocking == Blocking::yes && entry.second.example->kind == CallKind::copy;
  });
  const bool copies_only = call != nullptr && call->example->kind == CallKind::copy;
  const bool in_part = comparison.blocked.all_launches && comparison.is_of_traces() &&
                       comparison.after().returns.blocking() != Blocking::yes;
  const Reason calls = in_part       ? Reason::some_launches
                       : copies_only ? Reason::copies
                       : copies_too  ? Reason::launches_and_copies
                                     : Reason::launches;
  Verdict verdict = found({Reason::described, calls,
                           call != nullptr && call->work_ns > 0
                               ? Message{Reason::waits_out, name_of_call(*call), call->work_ns}
                               : Message{}});
  const Bursts blocked = bursts_that(comparison.match, [&comparison](const MatchedBurst& burst) {
    return burst.example->settled.count > 0 &&
           comparison.blocked.blocks_anything_in(*burst.example);
  });
  if (const Decision growth = decide_on_loss(comparison, blocked, growth_of); growth.ratio) {
    locate(verdict, comparison, blocked, growth);
  }
  verdict.advice = comparison.blocked.advice;
  return verdict;
}

/// Where a tracer shows each launch beside its kernel.
Verdict clear_by_returns(const Traced& before, const Traced& after) {
  if (before.returns.blocking() == Blocking::yes) {
    return ruled_out(Reason::blocked_before);
  }
  if (after.returns.blocking() == Blocking::no) {
    return ruled_out(Reason::launches_return_early);
  }
  return lacking_evidence(before.has_launch_calls && after.has_launch_calls
                              ? Reason::kernels_too_short
                              : Reason::no_launch_calls);
}

Verdict verdict_on_blocking(const Comparison& comparison, const CallVerdict* blocked,
                            const CallVerdict* doubtful) {
  const bool launches_kernels = std::ranges::any_of(
      comparison.match.bursts, [](auto& burst) { return burst.example->launches_kernels; });
  if (blocked != nullptr ||
      (comparison.blocked.all_launches && (launches_kernels || comparison.is_of_traces()))) {
    return found_blocking(comparison, blocked);
  }
  if (comparison.is_of_traces()) {
    return clear_by_returns(comparison.before(), comparison.after());
  }
  if (doubtful != nullptr) {
    return lacking_evidence({Reason::slow_or_blocked, name_of_call(*doubtful)});
  }
  return comparison.blocked.calls.empty() && !comparison.canary.blocking.clears_profiler()
             ? lacking_evidence(Reason::nothing_repeats)
             : ruled_out();
}

std::optional<Evidence> late_returns(const LaunchReturns& before, const LaunchReturns& after) {
  const auto which = before.all.launches > 0 && after.all.launches > 0 ? &LaunchReturns::all
                                                                       : &LaunchReturns::telling;
  const auto both = [&](std::uint64_t Returns::*count) {
    return Paired{static_cast<double>(before.*which.*count),
                  static_cast<double>(after.*which.*count)};
  };
  const Paired launches = both(&Returns::launches);
  if (launches.baseline == 0 || launches.profiled == 0) {
    return std::nullopt;
  }
  Evidence evidence = tally_evidence("launches that outlast their kernel", "count",
                                     both(&Returns::strictly_late), launches, "recorder");
  evidence.rounds = 1;
  return evidence;
}

Verdict judge_blocking_launch(const Comparison& comparison) {
  const CallVerdict* blocked = clearest_call(comparison.blocked, Blocking::yes);
  const CallVerdict* doubtful = clearest_call(comparison.blocked, Blocking::unknown);
  Verdict verdict = verdict_on_blocking(comparison, blocked, doubtful);
  const CallVerdict* call = blocked != nullptr    ? blocked
                            : doubtful != nullptr ? doubtful
                                                  : clearest_call(comparison.blocked, Blocking::no);
  if (call != nullptr && (!comparison.is_of_traces() || verdict.status == Status::found)) {
    const char* metric = call->example->kind == CallKind::copy           ? "call of one copy"
                         : call->example->kind == CallKind::graph_launch ? "launch of one graph"
                                                                         : "launch of one kernel";
    add_evidence(verdict, evidence_from(comparison.decide(call->call_ns), metric, "ns", "witness"));
  }
  add_evidence(verdict,
               comparison.is_of_traces()
                   ? late_returns(comparison.before().returns, comparison.after().returns)
                   : canary_evidence(comparison.canary.blocking, "canary launches blocked"));
  return verdict;
}

}  // namespace

constexpr Check blocking_launch_check{
    .kind = FindingKind::blocking_launch,
    .judge = judge_blocking_launch,
    .needs = Needs::matched_bursts_to_rule_out,
    .works_on = on_lengths,
    .wording = {.deed = "makes launches block",
                .state = "launches block",
                .letter = 'B',
                .found = "{} now return only after their work has ended{}.",
                .ruled_out = "Calls that returned before their work ended still do.",
                .advice = "Turn off any setting that waits after each call, and check that the "
                          "profiler does not set CUDA_LAUNCH_BLOCKING."}};

}  // namespace cuperturb
