// One change of setting moves hundreds of figures. This finds the cause that they follow from.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/checks/regression.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

using CausesByWorkload = std::map<std::string, const GrownCause*>;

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

/// For each workload whose totals got worse, the cause that explains most of that.
CausesByWorkload explaining_causes(const std::vector<JudgedChange>& changes,
                                   const Pairing& pairing) {
  std::map<std::string, double> added_ns;
  std::set<std::string> worse;
  for (const JudgedChange& change : changes) {
    const bool is_bursts = change.measures(Measure::bursts);
    if (change.question == Question::program && is_bursts) {
      added_ns[change.workload] = *change.evidence->profiled - *change.evidence->baseline;
    }
    if (change.question == Question::program && change.is_harmful() &&
        (is_bursts || change.measures(Measure::overlap) ||
         change.measures(Measure::program_time))) {
      worse.insert(change.workload);
    }
  }
  CausesByWorkload best;
  for (const GrownCause& grown : pairing.causes) {
    const auto root = root_causes.find(grown.cause.kind);
    if (worse.contains(grown.workload) && root != root_causes.end() &&
        grown.added_ns >= thresholds.explained_regression * added_ns[grown.workload] &&
        (grown.is_new || item_named(pairing.differences, root->second) != nullptr)) {
      const GrownCause*& known = best[grown.workload];
      known = known == nullptr || grown.added_ns > known->added_ns ? &grown : known;
    }
  }
  return best;
}

bool is_about_launches(const JudgedChange& change) {
  return change.measures(Measure::launch_cost) ||
         (change.is_call() && change.figure->name.find("Launch") != std::string::npos);
}

bool is_worth_telling(const JudgedChange& change) {
  return change.status != Status::ruled_out && change.gravity() != Gravity::noise;
}

/// Blocking shows as a cause only where kernels are long and had overlap to lose. It holds for the
/// whole process, though, so it also explains each other workload whose launches cost more.
void spread_launch_blocking(CausesByWorkload& causes, const std::vector<JudgedChange>& changes) {
  const auto blocking = std::ranges::find(causes, CauseKind::launch_blocking,
                                          [](auto& entry) { return entry.second->cause.kind; });
  for (const JudgedChange& launches : changes) {
    const auto is_of_its_workload = [&launches](const JudgedChange& change) {
      return change.workload == launches.workload && is_worth_telling(change);
    };
    if (blocking != causes.end() && launches.question == Question::program &&
        is_about_launches(launches) && launches.evidence->low > 1 + thresholds.host_drift &&
        std::ranges::any_of(changes, is_of_its_workload)) {
      causes.emplace(launches.workload, blocking->second);
    }
  }
}

/// A cause changes the program's totals and launches, and with them what a profiler's cost for each
/// launch comes to. It may also take away what a profiler used to disturb. It does not make a
/// kernel or another call what it is, nor a profiler do other harm.
bool can_follow_from_a_cause(const JudgedChange& change) {
  const FindingKind kind = change.finding;
  if (kind == FindingKind::regression) {
    return !change.names_its_place() || is_about_launches(change);
  }
  return kind == FindingKind::slowdown || kind == FindingKind::starvation ||
         kind == FindingKind::launch_overhead ||
         (!is_failure_kind(kind) && !change.is_harmful() && change.status != Status::inconclusive);
}

JudgedChange root_change(const CausesByWorkload& shown, const Pairing& pairing) {
  const Cause& cause = shown.begin()->second->cause;
  const std::string name(name_of(cause.kind));
  const bool is_new = std::ranges::any_of(shown, [](auto& entry) { return entry.second->is_new; });
  const auto* const setting = item_named(pairing.differences, root_causes.at(cause.kind));
  JudgedChange change(
      FindingKind::regression, Status::found, name,
      {is_new ? Reason::cause_is_new : Reason::cause_costs_more, name,
       shown.size() > 1 ? Message{Reason::in_workloads, shown.size()} : Message{},
       setting != nullptr ? Message{Reason::with_setting, message_of(*setting)} : Message{},
       cause.summary});
  change.direction = is_new ? Direction::appeared : Direction::worse;
  change.workload = shown.size() == 1 ? shown.begin()->first : "";
  change.remedy = {Reason::quoted, cause.advice};
  change.excess = static_cast<double>(shown.size());
  change.root = cause.kind;
  change.is_root = true;
  return change;
}

}  // namespace

void add_root_changes(std::vector<JudgedChange>& changes, const Pairing& pairing) {
  CausesByWorkload causes = explaining_causes(changes, pairing);
  spread_launch_blocking(causes, changes);
  for (JudgedChange& change : changes) {
    if (causes.contains(change.workload) && is_worth_telling(change) &&
        can_follow_from_a_cause(change)) {
      change.root = causes.at(change.workload)->cause.kind;
    }
  }
  std::map<CauseKind, CausesByWorkload> by_kind;
  for (const auto& entry : causes) {
    by_kind[entry.second->cause.kind].insert(entry);
  }
  for (const auto& [kind, shown] : by_kind) {
    changes.push_back(root_change(shown, pairing));
  }
}

}  // namespace cuperturb
