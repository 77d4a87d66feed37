#include "tool/formats/outline/trust.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/wording.hpp"

namespace cuperturb::outline {
namespace {

/// Something that people read off a profile, and the findings that would distort it.
struct Reading {
  std::string name;
  std::vector<FindingKind> distorted_by;
};

/// With the profiler's part of them, where both arms' GPU time is known.
std::string idle_gaps_text(const std::optional<StepSummary>& step) {
  if (!step || !step->baseline_gpu_busy || !step->profiled_gpu_busy) {
    return "idle gaps";
  }
  const double idle = step->profiled_ns * (1 - *step->profiled_gpu_busy);
  const double added = idle - step->baseline_ns * (1 - *step->baseline_gpu_busy);
  // Serialized kernels make a step longer and leave no gap.
  return added > (step->profiled_ns - step->baseline_ns) / 2 && step->low > 1
             ? fmt::format("idle gaps ({} of each step's {} are the profiler's)",
                           duration_text(added), duration_text(idle))
             : "idle gaps";
}

std::vector<Reading> readings_of(const ProfilerSummary& profiler) {
  using enum FindingKind;
  return {{"which kernels run, and how often", {work_change}},
          {"kernel durations and their ranking", {kernel_time}},
          {"overlap", {serialization, overlap_loss}},
          {idle_gaps_text(profiler.step), {starvation, slowdown, speedup}},
          {"the host's and each range's share of the time",
           {blocking_launch, launch_overhead, slowdown, speedup}}};
}

/// `found` if any of its checks is. A check that does not apply clears nothing by itself.
Status status_of(const Reading& reading, Findings findings) {
  for (const Status status : {Status::found, Status::inconclusive, Status::ruled_out}) {
    if (std::ranges::any_of(with_status(findings, status), [&reading](const Finding* finding) {
          return std::ranges::count(reading.distorted_by, finding->kind) > 0;
        })) {
      return status;
    }
  }
  return Status::not_applicable;
}

}  // namespace

Prose trust_passages(const Report& report, const ProfilerSummary& profiler, Findings findings) {
  std::vector<std::string> sound;
  std::vector<std::string> distorted;
  for (const Reading& reading : readings_of(profiler)) {
    const Status status = status_of(reading, findings);
    if (status == Status::found || status == Status::ruled_out) {
      (status == Status::found ? distorted : sound).push_back(reading.name);
    }
  }
  if (distorted.empty()) {
    return {};
  }
  Prose prose;
  if (!sound.empty()) {
    prose.push_back({"Trust", fmt::format("{}.", fmt::join(sound, "; "))});
  }
  prose.push_back({"Do not trust", fmt::format("{}.", fmt::join(distorted, "; "))});
  const ExperimentSummary& experiment = report.experiment.value();
  if (profiler.left_a_profile && !experiment.ranks) {
    std::vector<std::string> words{"cuperturb", "correct", report.path, "-o", "true.json"};
    if (experiment.profilers.size() > 1) {
      words.insert(words.end(), {"-p", profiler.name});
    }
    prose.push_back({"Correct it", "The profile on the unprofiled clock:", command_text(words)});
  }
  return prose;
}

}  // namespace cuperturb::outline
