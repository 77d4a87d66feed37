#include "analysis/model/places.hpp"

#include <algorithm>

#include "analysis/model/symbols.hpp"

namespace cuperturb {

Places::Places(const Trace& trace) : host_(trace.host()), gpu_(trace.gpu()) {
  const auto name_of_stream = [&](const HostCall& call) -> std::string {
    if (trace.is_witnessed()) {
      return call.stream == format::legacy_stream ? "default" : std::to_string(streams_.size());
    }
    return host_.can_tell.streams ? Trace::stream_name(call.stream) : "";
  };
  streams_.emplace(trace.is_witnessed() ? format::legacy_stream : unknown_handle,
                   trace.is_witnessed() ? "default" : "");
  for (const HostCall& call : host_.calls) {
    if (is_submit(call) && is_programs_own(call) && !streams_.contains(stream_of(call))) {
      streams_.emplace(stream_of(call), name_of_stream(call));
    }
  }
  const Timeline& marked = host_.ranges.empty() && gpu_ != nullptr ? *gpu_ : host_;
  for (const NamedSpan& span : marked.ranges) {
    cover(ranges_by_thread_[span.thread], span, marked.names[span.name]);
    cover(ranges_of_all_, span, marked.names[span.name]);
  }
}

const Places::Range* Places::open_at(const Innermost& innermost, Nanoseconds time) {
  const auto later = innermost.upper_bound(time);
  return later == innermost.begin() ? nullptr : std::prev(later)->second;
}

/// Ranges come in the order of their beginnings, so each covers those before it.
void Places::cover(Innermost& innermost, const NamedSpan& span, const std::string& name) {
  const Range* const resumed = open_at(innermost, span.end);
  const Range* outer = open_at(innermost, span.end - 1);
  // Pushes without a pop nest without end, and all work is counted for each range around it.
  if (outer != nullptr && (outer->name == &name || outer->depth == deepest_nesting)) {
    outer = outer->outer;
  }
  const Range& range =
      ranges_.emplace_back(Range{&name, outer, outer != nullptr ? outer->depth + 1 : 1});
  innermost.erase(innermost.lower_bound(span.begin), innermost.upper_bound(span.end));
  innermost[span.begin] = &range;
  innermost[span.end] = resumed;
}

const Places::Range* Places::innermost_of(const HostCall& call) const {
  const auto own = ranges_by_thread_.find(call.thread);
  const Range* const range =
      own == ranges_by_thread_.end() ? nullptr : open_at(own->second, call.begin);
  return range != nullptr ? range : open_at(ranges_of_all_, call.begin);
}

std::vector<const std::string*> Places::ranges_of(const HostCall& call) const {
  std::vector<const std::string*> names;
  for (const Range* range = innermost_of(call); range != nullptr; range = range->outer) {
    if (std::ranges::find(names, range->name) == names.end()) {
      names.push_back(range->name);
    }
  }
  return names;
}

const std::string& Places::stream_of_call(const HostCall& call) const {
  return is_submit(call) && is_programs_own(call) ? streams_.at(stream_of(call)) : host_.names[0];
}

Place Places::of(const HostCall& call) const {
  const Range* const range = innermost_of(call);
  return {.kernel = kernel_name(host_.names[call.kernel]),
          .shape = call.kind == CallKind::kernel_launch ? shape_text(call.amount) : "",
          .call = host_.names[call.api],
          .stream = stream_of_call(call),
          .range = range != nullptr ? *range->name : ""};
}

Place Places::of(const Operation& kernel, const HostCall& launch) const {
  Place place = of(launch);
  place.kernel = kernel_name(gpu_->names[kernel.name]);
  place.shape = shape_text(kernel.amount);
  return place;
}

Place Places::of(const Burst& burst) const {
  const Operation* longest = nullptr;
  const auto launch = std::ranges::find_if(burst.submits, &Submit::is_launch);
  const HostCall* call = (launch != burst.submits.end() ? *launch : burst.submits.front()).call;
  for (const Submit& submit : burst.submits) {
    for (const Operation* operation : submit.operations) {
      if (operation->kind == OperationKind::kernel &&
          (longest == nullptr || operation->duration() > longest->duration())) {
        longest = operation;
        call = submit.call;
      }
    }
  }
  return longest != nullptr ? of(*longest, *call) : of(*call);
}

}  // namespace cuperturb
