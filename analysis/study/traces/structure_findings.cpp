// The detectors of experiments do the judging. What is added here is what two traces may lack.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/pair_findings.hpp"
#include "analysis/study/traces/trace_summary.hpp"

namespace cuperturb {
namespace {

constexpr const char* blocking_advice =
    "Unset CUDA_LAUNCH_BLOCKING in the run behind AFTER, and turn off any setting of its profiler "
    "that waits after each call.";

struct PairedOverlap {
  Finding (*detect)(const Comparison&);
  double (*hidden_time)(const GpuTimes&);
  const char* nothing_to_lose;
};

/// The time that was hidden in BEFORE and is not in AFTER, as a share of all bursts.
double share_of_overlap_gone(const TracePair& pair, const PairedOverlap& kind) {
  const BurstMatch& match = pair.comparison().match;
  double gone = 0;
  for (const MatchedBurst& burst : match.bursts) {
    gone +=
        burst.repeats * (kind.hidden_time(burst.mean_reference().value_or(GpuTimes{})) -
                         kind.hidden_time(burst.rounds.front().profiled_gpu.value_or(GpuTimes{})));
  }
  return gone / std::max(match.total_span(), 1.0);
}

Finding judge_paired_overlap(const TracePair& pair, const PairedOverlap& kind) {
  if (pair.footing() == Footing::kernels) {
    return beyond_two_traces("a trace does not say when its work ran");
  }
  Finding finding = kind.detect(pair.comparison());
  const bool launches_block = pair.comparison().blocked.all_launches;
  const auto instead = [&finding](Finding other) {
    other.evidence = finding.evidence;
    return other;
  };
  if (finding.status != Status::found && !pair.covers_traces()) {
    return beyond_two_traces("much of the GPU work is missing from a trace, or hidden in graphs");
  }
  if (finding.status == Status::not_applicable) {
    return not_applicable(kind.nothing_to_lose);
  }
  const bool is_gone = share_of_overlap_gone(pair, kind) > pair.threshold();
  if (differ_in_gpu(pair.before, pair.after) &&
      (finding.status == Status::found ? !launches_block : is_gone)) {
    return instead(beyond_two_traces("less overlaps, but the other GPU may have less room for it"));
  }
  if (finding.status == Status::inconclusive ||
      (finding.status == Status::ruled_out && pair.footing() == Footing::gpu_work && is_gone)) {
    return instead(beyond_two_traces(
        "the traces do not show whether work waited for other streams or was submitted late"));
  }
  return finding;
}

bool grows_among_events(const Comparison& comparison) {
  Bursts all;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    all.push_back(&burst);
  }
  return most_grown(all).example->records_events;
}

Finding judge_returns(const TracePair& pair) {
  const Blocking before = pair.before.census().blocking();
  const Blocking after = pair.after.census().blocking();
  if (pair.comparison().blocked.all_launches && after != Blocking::yes) {
    return found(
        "On some ranks, or for a while, launches now return only after their work has ended.", "");
  }
  if (pair.footing() <= Footing::all_bursts) {
    // This also sees copies, and single kernels, that have come to block.
    if (Finding finding = detect_blocking_launch(pair.comparison());
        finding.status == Status::found) {
      return finding;
    }
  }
  if (pair.comparison().blocked.all_launches) {
    return found("Launches now return only after their work has ended.", "");
  }
  if (before == Blocking::yes) {
    return ruled_out("Launches wait for their kernels in BEFORE already.");
  }
  if (after == Blocking::no) {
    return ruled_out("Launches return before their kernels end.");
  }
  return beyond_two_traces(
      std::min(pair.before.census().submits_with_work, pair.after.census().submits_with_work) == 0
          ? "a trace has no launch calls"
          : "the kernels are too few or too short to tell a blocked launch from a slow one");
}

std::optional<Evidence> late_returns(const Returns& before, const Returns& after) {
  if (before.launches == 0 || after.launches == 0) {
    return std::nullopt;
  }
  return Evidence{.metric = "launches that outlast their kernel",
                  .unit = "count",
                  .baseline = static_cast<double>(before.strictly_late),
                  .profiled = static_cast<double>(after.strictly_late),
                  .rounds = 1,
                  .baseline_text = fmt::format("{} of {}", before.strictly_late, before.launches),
                  .profiled_text = fmt::format("{} of {}", after.strictly_late, after.launches)};
}

}  // namespace

Finding beyond_two_traces(const std::string& reason) {
  return lacking_evidence(reason, "");
}

Finding judge_pair_serialization(const TracePair& pair) {
  Finding finding = judge_paired_overlap(
      pair, {detect_serialization, [](const GpuTimes& times) { return times.hidden_kernel_time(); },
             "Kernels hardly run together even in BEFORE."});
  if (finding.status == Status::found && pair.comparison().blocked.all_launches) {
    finding.advice = blocking_advice;
  } else if (finding.status == Status::found && grows_among_events(pair.comparison())) {
    finding.advice = "Events are recorded between these launches. " + event_tracing_advice();
  }
  return finding;
}

Finding judge_pair_overlap_loss(const TracePair& pair) {
  Finding finding = judge_paired_overlap(
      pair, {detect_overlap_loss, [](const GpuTimes& times) { return times.hidden_copy_time; },
             "Copies hardly overlap other work even in BEFORE."});
  if (finding.status == Status::found && pair.comparison().blocked.all_launches) {
    finding.advice = blocking_advice;
  }
  return finding;
}

Finding judge_pair_blocking(const TracePair& pair) {
  Finding finding = judge_returns(pair);
  if (finding.status == Status::found) {
    finding.advice = pair.comparison().blocked.all_launches
                         ? blocking_advice
                         : advice_for(FindingKind::blocking_launch, {});
  }
  const LaunchCensus& before = pair.before.census();
  const LaunchCensus& after = pair.after.census();
  add_evidence(finding, before.all.launches > 0 && after.all.launches > 0
                            ? late_returns(before.all, after.all)
                            : late_returns(before.telling, after.telling));
  return finding;
}

Finding judge_pair_work(const TracePair& pair) {
  const auto count_in = [](const KernelTallies& tallies, Signature kernel) {
    const auto tally = tallies.find(kernel);
    return tally == tallies.end() ? 0 : tally->second.count();
  };
  const KernelTally* most_changed = nullptr;
  Paired counts;
  for (const KernelTallies* tallies : {&pair.before_kernels, &pair.after_kernels}) {
    for (const auto& [kernel, tally] : *tallies) {
      const Paired its{count_in(pair.before_kernels, kernel), count_in(pair.after_kernels, kernel)};
      if (std::abs(its.profiled - its.baseline) > std::abs(counts.profiled - counts.baseline)) {
        most_changed = &tally;
        counts = its;
      }
    }
  }
  if (most_changed == nullptr) {
    return pair.footing() == Footing::kernels || pair.covers_traces()
               ? ruled_out("Both run the same kernels equally often.")
               : beyond_two_traces("some GPU work is missing from a trace, or hidden in graphs");
  }
  Finding finding = beyond_two_traces(
      "kernels run more often in one trace, which may only cover more of the program");
  finding.place = most_changed->place();
  finding.evidence = {evidence_of_two("times run", "count", counts.baseline, counts.profiled)};
  return finding;
}

}  // namespace cuperturb
