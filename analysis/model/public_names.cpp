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

constexpr EnumNames<FindingKind, 14> finding_kind_names{{{
    {FindingKind::hang, "hang"},
    {FindingKind::crash, "crash"},
    {FindingKind::work_change, "work-change"},
    {FindingKind::serialization, "serialization"},
    {FindingKind::overlap_loss, "overlap-loss"},
    {FindingKind::blocking_launch, "blocking-launch"},
    {FindingKind::starvation, "starvation"},
    {FindingKind::kernel_time, "kernel-time"},
    {FindingKind::launch_overhead, "launch-overhead"},
    {FindingKind::residual, "residual"},
    {FindingKind::memory_growth, "memory-growth"},
    {FindingKind::affinity, "affinity"},
    {FindingKind::slowdown, "slowdown"},
    {FindingKind::speedup, "speedup"},
}}};

constexpr EnumNames<FindingKind, 3> upgrade_kind_names{{{
    {FindingKind::workload_failed, "workload-failed"},
    {FindingKind::missing, "missing"},
    {FindingKind::regression, "regression"},
}}};

constexpr EnumNames<Direction, 5> direction_names{{{
    {Direction::appeared, "new"},
    {Direction::fixed, "fixed"},
    {Direction::worse, "worse"},
    {Direction::better, "better"},
    {Direction::same, "same"},
}}};

constexpr EnumNames<CauseKind, 14> cause_kind_names{{{
    {CauseKind::pageable_copy, "pageable-copy"},
    {CauseKind::default_stream, "default-stream"},
    {CauseKind::implicit_sync, "implicit-sync"},
    {CauseKind::lazy_loading, "lazy-loading"},
    {CauseKind::gpu_full, "gpu-full"},
    {CauseKind::gpu_underfilled, "gpu-underfilled"},
    {CauseKind::queue_limit, "queue-limit"},
    {CauseKind::launch_blocking, "launch-blocking"},
    {CauseKind::host_bound, "host-bound"},
    {CauseKind::narrow_affinity, "narrow-affinity"},
    {CauseKind::slow_call, "slow-call"},
    {CauseKind::copy_bound, "copy-bound"},
    {CauseKind::page_faults, "page-faults"},
    {CauseKind::cpu_quota, "cpu-quota"},
}}};

constexpr EnumNames<Steadiness, 4> steadiness_names{{{
    {Steadiness::rounds, "rounds"},
    {Steadiness::probed, "probed"},
    {Steadiness::repeated, "repeated"},
    {Steadiness::unknown, "unknown"},
}}};

constexpr EnumNames<ReadingKind, 5> reading_names{{{
    {ReadingKind::kernels, "kernels"},
    {ReadingKind::durations, "durations"},
    {ReadingKind::overlap, "overlap"},
    {ReadingKind::idle_gaps, "idle-gaps"},
    {ReadingKind::shares, "shares"},
}}};

constexpr EnumNames<Scope, 4> scope_names{{{
    {Scope::kernel, "kernel"},
    {Scope::stream, "stream"},
    {Scope::call, "call"},
    {Scope::range, "range"},
}}};

}  // namespace

std::string_view name_of(Status status) {
  return status_names.of(status);
}

std::string_view name_of(FindingKind kind) {
  return kind < FindingKind::regression ? finding_kind_names.of(kind) : upgrade_kind_names.of(kind);
}

std::string_view name_of(Question question) {
  return question == Question::program ? "program" : "interference";
}

std::string_view name_of(Direction direction) {
  return direction_names.of(direction);
}

std::string_view name_of(CauseKind kind) {
  return cause_kind_names.of(kind);
}

std::string_view name_of(Steadiness steadiness) {
  return steadiness_names.of(steadiness);
}

std::string_view name_of(ReadingKind kind) {
  return reading_names.of(kind);
}

std::string_view name_of(Scope scope) {
  return scope_names.of(scope);
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto kind = finding_kind_names.find(name);
  return kind ? kind : upgrade_kind_names.find(name);
}

std::vector<FindingKind> all_finding_kinds() {
  return finding_kind_names.values();
}

std::vector<FindingKind> upgrade_finding_kinds() {
  return upgrade_kind_names.values();
}

std::vector<CauseKind> all_cause_kinds() {
  return cause_kind_names.values();
}

}  // namespace cuperturb
