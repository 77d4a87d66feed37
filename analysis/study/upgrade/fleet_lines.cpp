#include "analysis/study/upgrade/fleet_lines.hpp"

#include <fmt/format.h>

namespace cuperturb {
namespace {

/// A host list cannot name single GPUs.
std::string gpus_among(const std::set<Member>& members) {
  std::map<std::string, Hosts> nodes_by_gpu;
  for (const Member& member : members) {
    if (!member.gpu.empty()) {
      nodes_by_gpu[member.gpu].insert(member.node);
    }
  }
  std::map<std::string, std::vector<std::string>> gpus_by_nodes;
  for (const auto& [gpu, nodes] : nodes_by_gpu) {
    gpus_by_nodes[host_list(nodes)].push_back(gpu);
  }
  std::vector<std::string> parts;
  parts.reserve(gpus_by_nodes.size());
  for (const auto& [nodes, gpus] : gpus_by_nodes) {
    parts.push_back(fmt::format("{} of {}", fmt::join(gpus, ", "), nodes));
  }
  return parts.empty() ? "" : fmt::format(" (On {}.)", fmt::join(parts, "; "));
}

}  // namespace

void FleetLines::add(Judged judged, const std::string& model, const Member& member) {
  const Change& change = judged.change;
  if (change.is_harmful() || change.status == Status::inconclusive) {
    doubted_.insert(member.node);
  }
  // Failures are the same only if their messages are, and have nothing to do with the model.
  const bool is_failure = change.kind == name_of(FindingKind::workload_failed) ||
                          change.kind == name_of(FindingKind::missing);
  Line& line = lines_[{is_failure ? "" : model, change.workload, change.profiler, change.kind,
                       change.subject, is_failure ? change.summary : "", change.direction,
                       change.status, change.accepted.has_value()}];
  if (line.members.empty() || judged.excess > line.worst.excess) {
    line.worst = std::move(judged);
  }
  line.members.insert(member);
}

void FleetLines::add_warning(const std::string& warning, const Member& member) {
  warnings_[warning].insert(member.node);
}

std::vector<Judged> FleetLines::changes() const {
  std::vector<Judged> changes;
  for (const auto& [key, line] : lines_) {
    Hosts& nodes = changes.emplace_back(line.worst).nodes;
    for (const Member& member : line.members) {
      nodes.insert(member.node);
    }
    Change& change = changes.back().change;
    if (change.evidence && nodes.size() > 1 && !change.node.empty()) {
      change.summary +=
          fmt::format(" These are the figures of {}, the worst of {}.", change.node, nodes.size());
    }
    change.summary += gpus_among(line.members);
    change.node = host_list(nodes);
    change.before_samples.clear();
    change.after_samples.clear();
  }
  return changes;
}

std::vector<std::string> FleetLines::warnings() const {
  std::vector<std::string> warnings;
  warnings.reserve(warnings_.size());
  for (const auto& [warning, nodes] : warnings_) {
    warnings.push_back(fmt::format("{}: {}", host_list(nodes), warning));
  }
  return warnings;
}

}  // namespace cuperturb
