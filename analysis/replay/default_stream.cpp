#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<StreamKind> stream_kind_of(const Step& step, const Timeline& gpu) {
  if (step.call->stream == format::legacy_stream) {
    return StreamKind::legacy_default;
  }
  const auto known = gpu.stream_kinds.find(step.work->first->stream);
  return known == gpu.stream_kinds.end() ? std::nullopt : std::optional(known->second);
}

/// Such a call runs nothing, but it orders the blocking streams as a kernel would.
bool is_event_on_default_stream(const HostCall& call) {
  return call.stream == format::legacy_stream &&
         (call.kind == CallKind::event_record || call.kind == CallKind::stream_wait_event);
}

std::optional<Toll> toll_of_default_stream(const Scene& scene) {
  const std::vector<bool> held = held_by_default_stream(scene);
  std::vector<Relief> reliefs(held.size());
  const Step* last_on_default = nullptr;
  const Step* culprit = nullptr;
  for (std::size_t index = 0; index < held.size(); ++index) {
    const Step& step = scene.steps()[index];
    reliefs[index].from_delay = held[index] ? step.work->delay() : 0;
    if (step.work ? stream_kind_of(step, scene.gpu()) == StreamKind::legacy_default
                  : is_event_on_default_stream(*step.call)) {
      last_on_default = &step;
    }
    culprit = held[index] ? last_on_default : culprit;
  }
  auto toll = price(scene, reliefs);
  if (toll && culprit != nullptr) {
    toll->place = scene.places().of(*culprit->call);
    toll->place.stream = "default";
  }
  return toll;
}

}  // namespace

std::vector<bool> held_by_default_stream(const Scene& scene) {
  std::vector<bool> held;
  struct LastEnds {
    Nanoseconds on_default = 0;
    Nanoseconds on_blocking = 0;
  };
  std::map<std::uint8_t, LastEnds> by_device;
  for (const Step& step : scene.steps()) {
    if (is_event_on_default_stream(*step.call)) {
      for (auto& [device, ends] : by_device) {
        ends.on_default = std::max(ends.on_default, ends.on_blocking);
      }
    }
    const auto kind = step.work ? stream_kind_of(step, scene.gpu()) : std::nullopt;
    if (!kind || kind == StreamKind::non_blocking) {
      held.push_back(false);
      continue;
    }
    const Work& work = *step.work;
    const bool is_default = kind == StreamKind::legacy_default;
    LastEnds& ends = by_device[work.first->device];
    const Nanoseconds barrier = is_default ? ends.on_blocking : ends.on_default;
    held.push_back(work.was_held() && barrier <= work.start + clock_slack &&
                   barrier > work.ready + work.delay() / 2);
    Nanoseconds& own = is_default ? ends.on_default : ends.on_blocking;
    own = std::max(own, work.end);
  }
  return held;
}

constexpr CauseRule default_stream_rule{
    CauseKind::default_stream, toll_of_default_stream,
    "Work on the legacy default stream waits for all blocking streams, and they for it.",
    "Give that work a stream of its own, create the others with cudaStreamNonBlocking, or compile "
    "with --default-stream per-thread. Use events for any order that the program relies on."};

}  // namespace cuperturb
