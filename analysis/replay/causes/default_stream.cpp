#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<StreamKind> stream_kind_of(const Node& node, const Timeline& gpu) {
  if (node.call->stream == format::legacy_stream) {
    return StreamKind::legacy_default;
  }
  const auto known = gpu.stream_kinds.find(node.work->first->stream);
  return known == gpu.stream_kinds.end() ? std::nullopt : std::optional(known->second);
}

/// Such a call runs nothing, but it orders the blocking streams as a kernel would.
bool is_event_on_default_stream(const HostCall& call) {
  return call.stream == format::legacy_stream &&
         (call.kind == CallKind::event_record || call.kind == CallKind::stream_wait_event);
}

std::optional<Cost> cost_of_default_stream(const DependencyGraph& graph) {
  const std::vector<bool> held = held_by_default_stream(graph);
  std::vector<Saving> savings(held.size());
  const Node* last_on_default = nullptr;
  const Node* culprit = nullptr;
  for (std::size_t index = 0; index < held.size(); ++index) {
    const Node& node = graph.nodes()[index];
    savings[index].from_delay = held[index] ? node.work->delay() : 0;
    if (node.work ? stream_kind_of(node, graph.gpu()) == StreamKind::legacy_default
                  : is_event_on_default_stream(*node.call)) {
      last_on_default = &node;
    }
    culprit = held[index] ? last_on_default : culprit;
  }
  auto cost = price(graph, savings);
  if (cost && culprit != nullptr) {
    cost->place = graph.places().of(*culprit->call);
    cost->place.stream = "default";
  }
  return cost;
}

}  // namespace

std::vector<bool> held_by_default_stream(const DependencyGraph& graph) {
  std::vector<bool> held;
  struct LastEnds {
    Nanoseconds on_default = 0;
    Nanoseconds on_blocking = 0;
  };
  std::map<std::uint8_t, LastEnds> by_device;
  for (const Node& node : graph.nodes()) {
    if (is_event_on_default_stream(*node.call)) {
      for (auto& [device, ends] : by_device) {
        ends.on_default = std::max(ends.on_default, ends.on_blocking);
      }
    }
    const auto kind = node.work ? stream_kind_of(node, graph.gpu()) : std::nullopt;
    if (!kind || kind == StreamKind::non_blocking) {
      held.push_back(false);
      continue;
    }
    const Work& work = *node.work;
    const bool is_default = kind == StreamKind::legacy_default;
    LastEnds& ends = by_device[work.first->device];
    const Nanoseconds barrier = is_default ? ends.on_blocking : ends.on_default;
    held.push_back(work.was_held() && barrier <= work.start + thresholds.clock_slack &&
                   barrier > work.ready + work.delay() / 2);
    Nanoseconds& own = is_default ? ends.on_default : ends.on_blocking;
    own = std::max(own, work.end);
  }
  return held;
}

constexpr CauseRule default_stream_rule{
    CauseKind::default_stream,
    cost_of_default_stream,
    {"Work on the legacy default stream waits for all blocking streams, and they for it.",
     "Give that work a stream of its own, create the others with cudaStreamNonBlocking, or compile "
     "with --default-stream per-thread. Use events for any order that the program relies on."}};

}  // namespace cuperturb
