// Asynchronous calls now return only after their work has ended.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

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

std::string call_text(const CallVerdict& call) {
  const bool is_kernel = call.example->kind == CallKind::kernel_launch;
  return is_kernel ? "the launch of " + kernel_text(call.example->name) : call.example->name;
}

Finding blocked_finding(const Comparison& comparison, const CallVerdict* call) {
  const auto& calls = comparison.blocked.calls;
  const bool copies_too = std::any_of(calls.begin(), calls.end(), [](const auto& entry) {
    return entry.second.blocking == Blocking::yes && entry.second.example->kind == CallKind::copy;
  });
  const bool copies_only = call != nullptr && call->example->kind == CallKind::copy;
  std::string summary = fmt::format("{} now return only after their work has ended",
                                    copies_only  ? "Asynchronous copies"
                                    : copies_too ? "Launches and asynchronous copies"
                                                 : "Launches");
  if (call != nullptr && call->work_ns > 0) {
    summary +=
        fmt::format(": {} waits out {} of work", call_text(*call), duration_text(call->work_ns));
  }
  Finding finding =
      found(summary + ".", advice_for(FindingKind::blocking_launch, comparison.profiler));

  Bursts blocked;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    if (comparison.blocked.blocks_anything_in(*burst.example)) {
      blocked.push_back(&burst);
    }
  }
  const Decision growth = decide_on_loss(
      comparison, blocked, [](auto&, const BurstRound& round) { return round.growth(); });
  if (growth.ratio) {
    finding.place = place_of(blocked);
    finding.program_cost =
        program_cost(comparison, std::max(0.0, *growth.profiled - *growth.baseline));
  }
  return finding;
}

Finding judge_blocking(const Comparison& comparison, const CallVerdict* blocked,
                       const CallVerdict* doubtful) {
  const CanaryCheck& canary = comparison.canary.blocking;
  const auto& bursts = comparison.match.bursts;
  const bool launches_kernels = std::any_of(
      bursts.begin(), bursts.end(), [](auto& burst) { return burst.example->launches_kernels; });
  if (blocked != nullptr || (comparison.blocked.all_launches && launches_kernels)) {
    return blocked_finding(comparison, blocked);
  }
  if (doubtful != nullptr) {
    return lacking_evidence(
        call_text(*doubtful) + " takes much longer, but may be slow rather than blocked",
        "Try a version of the program whose kernels and copies last a millisecond or more.");
  }
  if (comparison.blocked.calls.empty() && !canary.clears_profiler()) {
    return lacking_evidence("nothing is launched twice, and the canary gave no answer",
                            "Let the program repeat its work and wait for it.");
  }
  return ruled_out("Calls that returned before their work ended still do.");
}

}  // namespace

Finding detect_blocking_launch(const Comparison& comparison) {
  const CallVerdict* blocked = clearest_call(comparison.blocked, Blocking::yes);
  const CallVerdict* doubtful = clearest_call(comparison.blocked, Blocking::unknown);
  Finding finding = judge_blocking(comparison, blocked, doubtful);
  for (const CallVerdict* call :
       {blocked, doubtful, clearest_call(comparison.blocked, Blocking::no)}) {
    if (call != nullptr) {
      const char* metric = call->example->kind == CallKind::copy ? "copy call" : "launch call";
      add_evidence(finding,
                   evidence_from(decide(call->call_ns, comparison.rule), metric, "ns", "witness"));
      break;
    }
  }
  add_evidence(finding, comparison.canary.blocking.evidence("canary launches blocked"));
  return finding;
}

}  // namespace cuperturb
