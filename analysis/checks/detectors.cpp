#include "analysis/checks/detectors.hpp"

#include <algorithm>
#include <array>

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {
namespace {

/// What must hold before a detector is asked. Each includes the one before.
enum class Needs {
  a_profiled_run,
  a_finished_pair,
  gpu_work,
  matched_bursts_to_rule_out,  ///< Single calls can prove it.
  matched_bursts
};

struct Detector {
  FindingKind kind;
  Needs needs;
  Finding (*detect)(const Comparison&);
};

constexpr std::array detectors{
    Detector{FindingKind::hang, Needs::a_profiled_run, detect_hang},
    Detector{FindingKind::crash, Needs::a_profiled_run, detect_crash},
    Detector{FindingKind::work_change, Needs::gpu_work, detect_work_change},
    Detector{FindingKind::serialization, Needs::matched_bursts, detect_serialization},
    Detector{FindingKind::overlap_loss, Needs::matched_bursts, detect_overlap_loss},
    Detector{FindingKind::blocking_launch, Needs::matched_bursts_to_rule_out,
             detect_blocking_launch},
    Detector{FindingKind::starvation, Needs::matched_bursts, detect_starvation},
    Detector{FindingKind::kernel_time, Needs::matched_bursts, detect_kernel_time},
    Detector{FindingKind::launch_overhead, Needs::matched_bursts, detect_launch_overhead},
    Detector{FindingKind::residual, Needs::gpu_work, detect_residual},
    Detector{FindingKind::affinity, Needs::a_finished_pair, detect_affinity},
    Detector{FindingKind::slowdown, Needs::a_finished_pair, detect_slowdown},
    Detector{FindingKind::speedup, Needs::a_finished_pair, detect_speedup},
};

Finding without_witness(const std::string& gap) {
  return lacking_evidence(gap, "Compare a figure that the program prints, with --metric.");
}

Finding ask_about_gpu_work(const Detector& detector, const Comparison& comparison) {
  const auto gap = comparison.witness_gap();
  const auto& pairs = comparison.arms.pairs;
  const bool has_work = std::any_of(pairs.begin(), pairs.end(), [](const RunPair& pair) {
    return !pair.baseline->gpu.empty() || !pair.profiled->gpu.empty();
  });
  if (!has_work && !gap) {
    return not_applicable("The program submits no GPU work.");
  }
  if (detector.needs == Needs::gpu_work) {
    return gap ? without_witness(*gap) : detector.detect(comparison);
  }
  const bool can_find = !comparison.match.bursts.empty() || detector.needs != Needs::matched_bursts;
  Finding finding = can_find ? detector.detect(comparison) : Finding{};
  if (finding.status == Status::found) {
    return finding;
  }
  if (comparison.match.bursts.empty() && !gap) {
    return comparison.has_window()
               ? lacking_evidence("the profiler's window holds no whole burst that every run has",
                                  "Widen the window.")
               : lacking_evidence(
                     "no burst of GPU work is the same in every run",
                     "Fix the program's seed and inputs, or compare it with --metric.");
  }
  if (gap) {
    return without_witness(*gap);
  }
  if (!comparison.match.covers_program && finding.status != Status::inconclusive) {
    return lacking_evidence("part of the GPU work differs from run to run and cannot be compared",
                            "Fix the program's seed and inputs, or compare it with --metric.");
  }
  return finding;
}

Finding ask(const Detector& detector, const Comparison& comparison) {
  if (comparison.arms.attempts.empty()) {
    return lacking_evidence("no round was completed", "Run the experiment again.");
  }
  if (detector.needs != Needs::a_profiled_run && comparison.arms.pairs.empty()) {
    return lacking_evidence("no profiled run succeeded", "Make the profiled run succeed first.");
  }
  return detector.needs >= Needs::gpu_work ? ask_about_gpu_work(detector, comparison)
                                           : detector.detect(comparison);
}

/// A recorder that never attached changes nothing, which must not read as a clean bill.
bool recorder_was_absent(const Comparison& comparison) {
  const Runs& attempts = comparison.arms.attempts;
  return !comparison.profiler.recorder_mode.empty() &&
         std::any_of(attempts.begin(), attempts.end(), [](const Sample* run) {
           return run->succeeded() && !run->gpu.empty() && !run->recorder_attached;
         });
}

bool window_missed_the_program(const Comparison& comparison) {
  const Runs& attempts = comparison.arms.attempts;
  return std::any_of(attempts.begin(), attempts.end(), [](const Sample* run) {
    return run->succeeded() &&
           (!run->collection ||
            (!run->gpu.empty() && run->collection->during.begin > run->gpu.last_wait));
  });
}

/// What to say instead of a clean bill, if the program was not profiled.
std::optional<Finding> for_want_of_a_profiler(const Comparison& comparison) {
  if (recorder_was_absent(comparison)) {
    return lacking_evidence("the recorder did not attach, so the program was not profiled",
                            "See the warnings, and run 'cuperturb doctor'.");
  }
  if (comparison.profiler.window.trigger != ProfilerWindow::Trigger::none &&
      window_missed_the_program(comparison)) {
    return lacking_evidence(
        "the profiler's window never opened, or only after the GPU work, so the program was not "
        "profiled",
        "Check its delay or trigger, and the stderr file of a profiled run.");
  }
  return std::nullopt;
}

/// A run's exit status is the profiler's, which need not pass on the program's.
bool program_was_cut_off(const Comparison& comparison) {
  const auto& pairs = comparison.arms.pairs;
  return std::any_of(pairs.begin(), pairs.end(), [](const RunPair& pair) {
    return pair.baseline->program_exit_status == 0 && pair.profiled->ending == Ending::exited &&
           pair.profiled->witness_complete && pair.profiled->program_exit_status != 0;
  });
}

/// A program that is cut off does less, and sooner, and shows nothing of what would have followed.
bool needs_whole_runs(FindingKind kind, const Finding& finding) {
  return finding.status == Status::ruled_out || kind == FindingKind::speedup ||
         (kind == FindingKind::work_change && finding.status == Status::found);
}

}  // namespace

std::vector<Finding> detect_all(const Comparison& comparison) {
  const std::optional<Finding> absent = for_want_of_a_profiler(comparison);
  const bool cut_off = program_was_cut_off(comparison);
  std::vector<Finding> findings;
  for (const Detector& detector : detectors) {
    Finding finding = ask(detector, comparison);
    if (absent && (finding.status == Status::ruled_out || finding.needs_more_rounds)) {
      finding = *absent;
    }
    if (cut_off && needs_whole_runs(detector.kind, finding)) {
      finding = lacking_evidence(
          "the profiler reports success, but under it the program is killed, fails or is left "
          "running",
          "Read the stderr file of a profiled run, and make the profiler wait for the program and "
          "pass on its exit status.");
    }
    finding.kind = detector.kind;
    finding.profiler = comparison.profiler.name;
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace cuperturb
