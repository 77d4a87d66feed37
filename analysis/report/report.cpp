#include "cuperturb/report.hpp"

#include "analysis/model/names.hpp"

namespace cuperturb {
namespace {

constexpr EnumNames<Status, 4> status_names{{{
    {Status::found, "found"},
    {Status::ruled_out, "ruled-out"},
    {Status::inconclusive, "inconclusive"},
    {Status::not_applicable, "not-applicable"},
}}};

constexpr EnumNames<FindingKind, 10> finding_kind_names{{{
    {FindingKind::hang, "hang"},
    {FindingKind::crash, "crash"},
    {FindingKind::serialization, "serialization"},
    {FindingKind::overlap_loss, "overlap-loss"},
    {FindingKind::blocking_launch, "blocking-launch"},
    {FindingKind::starvation, "starvation"},
    {FindingKind::launch_overhead, "launch-overhead"},
    {FindingKind::affinity, "affinity"},
    {FindingKind::slowdown, "slowdown"},
    {FindingKind::speedup, "speedup"},
}}};

}  // namespace

std::string_view name_of(Status status) {
  return status_names.of(status);
}

std::string_view name_of(FindingKind kind) {
  return finding_kind_names.of(kind);
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  return finding_kind_names.find(name);
}

std::vector<FindingKind> all_finding_kinds() {
  std::vector<FindingKind> kinds;
  kinds.reserve(finding_kind_names.entries.size());
  for (const auto& entry : finding_kind_names.entries) {
    kinds.push_back(entry.first);
  }
  return kinds;
}

}  // namespace cuperturb
