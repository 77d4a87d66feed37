#include "analysis/study/correction/misreadings.hpp"

#include <algorithm>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// `found` if any of the checks is. A check that does not apply clears nothing by itself.
Status worst_status(std::span<const Verdict> verdicts, std::initializer_list<FindingKind> kinds) {
  for (const Status status : {Status::found, Status::inconclusive, Status::ruled_out}) {
    if (std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
          return verdict.status == status && std::ranges::count(kinds, verdict.kind) > 0;
        })) {
      return status;
    }
  }
  return Status::not_applicable;
}

std::vector<RangeShare> most_inflated(std::vector<RangeShare> ranges) {
  constexpr std::size_t most = 10;
  const auto gain = [](const RangeShare& range) { return range.profiled - range.rebuilt; };
  std::erase_if(ranges, [&](auto& range) { return gain(range) < thresholds.inflated_share; });
  std::ranges::stable_sort(ranges, std::greater{}, gain);
  ranges.resize(std::min(ranges.size(), most));
  return ranges;
}

/// The GPU sets the pace where it idles for less than would make a cause.
bool seems_gpu_bound(const ProfileFigures& one, const ProfileFigures& other) {
  return 1 - one.gpu_busy < thresholds.cause_share_of_burst &&
         one.gpu_busy - other.gpu_busy > thresholds.cause_share_of_burst;
}

Message change_of_longest(std::vector<RangeShare> ranges) {
  // One that holds nearly everything is the step, and no part of it.
  std::erase_if(ranges, [](const RangeShare& range) {
    return range.is_operator ||
           std::max(range.profiled, range.rebuilt) > 1 - thresholds.cause_share_of_burst;
  });
  if (ranges.empty()) {
    return {};
  }
  const RangeShare seeming = std::ranges::max(ranges, {}, &RangeShare::profiled);
  const RangeShare real = std::ranges::max(ranges, {}, &RangeShare::rebuilt);
  return std::min(seeming.profiled - real.profiled, real.rebuilt - seeming.rebuilt) >
                 thresholds.rebuilt_error
             ? Message{Reason::longest_range_flips, seeming.name, real.name}
             : Message{};
}

}  // namespace

std::vector<Reading> readings_in(std::span<const Verdict> verdicts, bool hides_kernels,
                                 bool lengthens_kernels) {
  using enum FindingKind;
  const auto of_kernels = [&](std::initializer_list<FindingKind> kinds) {
    const Status status = worst_status(verdicts, kinds);
    return hides_kernels && status == Status::ruled_out ? Status::not_applicable : status;
  };
  const Status durations = of_kernels({kernel_time});
  return {{ReadingKind::kernels, of_kernels({work_change})},
          {ReadingKind::durations,
           lengthens_kernels && durations == Status::ruled_out ? Status::inconclusive : durations},
          {ReadingKind::overlap, of_kernels({serialization, overlap_loss})},
          {ReadingKind::idle_gaps, worst_status(verdicts, {starvation, slowdown, speedup})},
          {ReadingKind::shares,
           worst_status(verdicts, {blocking_launch, launch_overhead, slowdown, speedup})}};
}

bool keeps_durations(std::span<const Verdict> verdicts) {
  return worst_status(verdicts, {FindingKind::kernel_time, FindingKind::work_change}) !=
         Status::found;
}

std::pair<RebuiltSummary, RebuiltWords> summary_with(const Rebuilt& rebuilt,
                                                     std::span<const Verdict> verdicts) {
  RebuiltSummary summary = rebuilt.summary;
  RebuiltWords words{rebuilt.notes};
  if (summary.is_trusted) {
    words.notes.front().reason = Reason::replay_within;
  }
  if (!summary.profiled || !summary.rebuilt ||
      std::ranges::count(readings_in(verdicts), Status::found, &Reading::distortion) == 0) {
    return {summary, words};
  }
  const auto add_flip = [&](const char* kind, Message flip) {
    if (flip) {
      summary.flips.push_back({kind, ""});
      words.flips.push_back(std::move(flip));
    }
  };
  summary.inflated = most_inflated(rebuilt.ranges);
  if (!keeps_durations(verdicts)) {
    words.notes.emplace_back(Reason::durations_stay);
  } else if (seems_gpu_bound(*summary.rebuilt, *summary.profiled)) {
    add_flip("looks-host-bound", Reason::looks_host_bound);
  } else if (seems_gpu_bound(*summary.profiled, *summary.rebuilt)) {
    add_flip("looks-gpu-bound", Reason::looks_gpu_bound);
  }
  add_flip("longest-range", change_of_longest(rebuilt.ranges));
  return {summary, words};
}

}  // namespace cuperturb
