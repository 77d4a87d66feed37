// One change of setting moves hundreds of figures. This finds it, so that it can be told first.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/report/wording.hpp"
#include "analysis/study/upgrade/judgement.hpp"
#include "analysis/study/upgrade/setting_changes.hpp"

namespace cuperturb {
namespace {

/// A cause explains a regression if it accounts for this much of the time that was added.
constexpr double explained_share = 0.25;

/// With the setting that brings each about, if one does. The other causes are what a slower host
/// or a slower kernel looks like, so they explain nothing.
const std::map<CauseKind, std::string> root_causes{
    {CauseKind::launch_blocking, "env.CUDA_LAUNCH_BLOCKING"},
    {CauseKind::queue_limit, "env.CUDA_DEVICE_MAX_CONNECTIONS"},
    {CauseKind::lazy_loading, "env.CUDA_MODULE_LOADING"},
    {CauseKind::narrow_affinity, "cpu.allowed"},
    {CauseKind::implicit_sync, ""},
    {CauseKind::default_stream, ""},
    {CauseKind::pageable_copy, ""}};

const SettingDifference* setting_behind(CauseKind kind, const Pairing& pairing) {
  const auto difference =
      std::ranges::find(pairing.differences, root_causes.at(kind), &SettingDifference::name);
  return difference == pairing.differences.end() ? nullptr : &*difference;
}

/// For each workload whose totals got worse, the time that its bursts gained.
std::map<std::string, double> added_times(const std::vector<Judged>& changes) {
  std::map<std::string, double> added;
  std::set<std::string> worse;
  for (const Judged& judged : changes) {
    const Change& change = judged.change;
    if (!judged.figure || change.question != Question::program) {
      continue;
    }
    const Measure measure = judged.figure->measure;
    if (measure == Measure::bursts) {
      added[change.workload] = *change.evidence->profiled - *change.evidence->baseline;
    }
    if (change.is_harmful() && (measure == Measure::bursts || measure == Measure::overlap ||
                                measure == Measure::program_time)) {
      worse.insert(change.workload);
    }
  }
  std::erase_if(added, [&worse](const auto& entry) { return !worse.contains(entry.first); });
  for (const std::string& workload : worse) {
    added.try_emplace(workload, 0);
  }
  return added;
}

/// For each workload, the cause that explains most of its regression.
std::map<std::string, const GrownCause*> explanations(const std::vector<Judged>& changes,
                                                      const Pairing& pairing) {
  const std::map<std::string, double> added = added_times(changes);
  std::map<std::string, const GrownCause*> best;
  for (const GrownCause& grown : pairing.causes) {
    const auto time = added.find(grown.workload);
    if (time != added.end() && root_causes.contains(grown.cause.kind) &&
        grown.added_ns >= explained_share * time->second &&
        (grown.is_new || setting_behind(grown.cause.kind, pairing) != nullptr)) {
      const GrownCause*& known = best[grown.workload];
      known = known == nullptr || grown.added_ns > known->added_ns ? &grown : known;
    }
  }
  return best;
}

bool is_about_launches(const Judged& judged) {
  return judged.measures(Measure::launch_cost) ||
         (judged.is_call() && judged.change.subject.find("Launch") != std::string::npos);
}

bool is_worth_telling(const Change& change) {
  return change.status == Status::found || change.status == Status::not_applicable ||
         leaves_a_gate_open(change);
}

/// Blocking shows as a cause only where kernels are long and had overlap to lose. It holds for the
/// whole process, though, so it also explains each other workload whose launches cost more.
void spread_launch_blocking(std::map<std::string, const GrownCause*>& by_workload,
                            const std::vector<Judged>& changes) {
  const auto blocking = std::ranges::find_if(by_workload, [](const auto& entry) {
    return entry.second->cause.kind == CauseKind::launch_blocking;
  });
  if (blocking == by_workload.end()) {
    return;
  }
  std::set<std::string> changed;
  for (const Judged& judged : changes) {
    if (is_worth_telling(judged.change)) {
      changed.insert(judged.change.workload);
    }
  }
  for (const Judged& judged : changes) {
    const Change& change = judged.change;
    if (change.question == Question::program && is_about_launches(judged) &&
        changed.contains(change.workload) &&
        change.evidence->low > 1 + built_in_drift(DriftClass::host)) {
      by_workload.emplace(change.workload, blocking->second);
    }
  }
}

/// A cause changes the program's totals and launches, and with them what a profiler's cost for each
/// launch comes to. It may also take away what a profiler used to disturb. It does not make a
/// kernel or another call what it is, nor a profiler do other harm.
bool can_follow_from_a_cause(const Judged& judged) {
  const Change& change = judged.change;
  switch (finding_kind_named(change.kind).value()) {
    case FindingKind::regression:
      return !judged.measures(Measure::kernel) && !judged.measures(Measure::curve_point) &&
             (!judged.is_call() || is_about_launches(judged));
    case FindingKind::slowdown:
    case FindingKind::starvation:
    case FindingKind::launch_overhead:
      return true;
    case FindingKind::hang:
    case FindingKind::crash:
      return false;
    default:
      return !change.is_harmful() && change.status != Status::inconclusive;
  }
}

Judged root_change(const std::map<std::string, const GrownCause*>& shown, const Pairing& pairing) {
  const Cause& cause = shown.begin()->second->cause;
  const bool is_new = std::ranges::any_of(shown, [](auto& entry) { return entry.second->is_new; });
  const SettingDifference* const setting = setting_behind(cause.kind, pairing);
  Change change = gap_of(
      FindingKind::regression, Status::found, std::string(name_of(cause.kind)),
      fmt::format(
          "{} {} without any profiler{}{}. {}", name_of(cause.kind),
          is_new ? "newly holds" : "costs more",
          shown.size() > 1 ? ", in " + counted(shown.size(), "workload") : "",
          setting != nullptr ? ", and the setting differs in " + difference_text(*setting) : "",
          cause.summary));
  change.direction = is_new ? Direction::appeared : Direction::worse;
  change.workload = shown.size() == 1 ? shown.begin()->first : "";
  change.advice = cause.advice;
  return {
      .change = std::move(change), .excess = static_cast<double>(shown.size()), .is_root = true};
}

}  // namespace

void add_root_changes(std::vector<Judged>& changes, const Pairing& pairing) {
  auto by_workload = explanations(changes, pairing);
  spread_launch_blocking(by_workload, changes);
  for (Judged& judged : changes) {
    const auto root = by_workload.find(judged.change.workload);
    if (root != by_workload.end() && is_worth_telling(judged.change) &&
        can_follow_from_a_cause(judged)) {
      judged.change.follows = name_of(root->second->cause.kind);
    }
  }
  std::map<CauseKind, std::map<std::string, const GrownCause*>> by_kind;
  for (const auto& entry : by_workload) {
    by_kind[entry.second->cause.kind].insert(entry);
  }
  for (const auto& [kind, shown] : by_kind) {
    changes.push_back(root_change(shown, pairing));
  }
}

}  // namespace cuperturb
