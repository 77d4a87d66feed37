#include "analysis/digest/operation_link.hpp"

#include <algorithm>
#include <map>

namespace cuperturb {
namespace {

using OperationsByCall = std::map<std::uint32_t, std::vector<const Operation*>>;

std::vector<Submit*> submits_of(std::vector<Burst>& bursts, CallKind kind) {
  std::vector<Submit*> submits;
  for (Burst& burst : bursts) {
    for (Submit& submit : burst.submits) {
      // An empty transfer never reaches the GPU.
      if (submit.call->kind == kind && (submit.is_launch() || submit.call->amount != 0)) {
        submits.push_back(&submit);
      }
    }
  }
  return submits;
}

void place_by_time(std::vector<Burst>& bursts, const Operation& operation) {
  const Nanoseconds middle = operation.start + operation.duration() / 2;
  const auto later = std::partition_point(
      bursts.begin(), bursts.end(), [middle](const Burst& burst) { return burst.begin <= middle; });
  if (later != bursts.begin()) {
    std::prev(later)->unlinked.push_back(&operation);
  }
}

}  // namespace

CallKind call_behind(const Operation& operation) {
  if (operation.in_graph || operation.kind == OperationKind::graph) {
    return CallKind::graph_launch;
  }
  if (operation.kind == OperationKind::kernel) {
    return CallKind::kernel_launch;
  }
  return operation.kind == OperationKind::copy ? CallKind::copy : CallKind::memset;
}

LaunchCounts link_operations(std::vector<Burst>& bursts, const Timeline& gpu) {
  std::map<CallKind, OperationsByCall> by_kind;
  for (const Operation& operation : gpu.operations) {
    by_kind[call_behind(operation)][operation.correlation].push_back(&operation);
  }
  for (const auto& [kind, by_call] : by_kind) {
    const std::vector<Submit*> submits = submits_of(bursts, kind);
    const bool in_step = gpu.can_tell.correlation && submits.size() == by_call.size();
    auto submit = submits.begin();
    for (const auto& [correlation, operations] : by_call) {
      if (in_step) {
        (*submit++)->operations = operations;
        continue;
      }
      for (const Operation* operation : operations) {
        place_by_time(bursts, *operation);
      }
    }
  }
  return {submits_of(bursts, CallKind::kernel_launch).size(),
          by_kind[CallKind::kernel_launch].size()};
}

}  // namespace cuperturb
