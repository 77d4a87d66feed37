#include "analysis/digest/places.hpp"

#include <algorithm>

#include "analysis/digest/outstanding_work.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

NameId name_at(const std::map<Nanoseconds, NameId>& innermost, Nanoseconds time) {
  const auto later = innermost.upper_bound(time);
  return later == innermost.begin() ? 0 : std::prev(later)->second;
}

/// Ranges come in the order of their beginnings, so each covers those before it.
void cover(std::map<Nanoseconds, NameId>& innermost, const NamedSpan& range) {
  const NameId resumed = name_at(innermost, range.end);
  innermost.erase(innermost.lower_bound(range.begin), innermost.upper_bound(range.end));
  innermost[range.begin] = range.name;
  innermost[range.end] = resumed;
}

}  // namespace

Places::Places(const Timeline& host, const Timeline* gpu, const std::vector<Burst>& bursts)
    : host_(host), gpu_(gpu), streams_{{format::legacy_stream, "default"}} {
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      if (!streams_.contains(stream_of(*submit.call))) {
        streams_.emplace(stream_of(*submit.call), std::to_string(streams_.size()));
      }
    }
  }
  if (gpu != nullptr) {
    for (const NamedSpan& range : gpu->ranges) {
      cover(ranges_by_thread_[range.thread], range);
      cover(ranges_of_all_, range);
    }
  }
}

const std::string& Places::stream_of_call(const HostCall& call) const {
  return is_submit(call) ? streams_.at(stream_of(call)) : host_.names[0];
}

const std::string& Places::range_of(const HostCall& call) const {
  if (gpu_ == nullptr) {
    return host_.names[0];
  }
  const auto own = ranges_by_thread_.find(call.thread);
  const NameId name = own == ranges_by_thread_.end() ? 0 : name_at(own->second, call.begin);
  return gpu_->names[name != 0 ? name : name_at(ranges_of_all_, call.begin)];
}

Place Places::of(const HostCall& call) const {
  const bool is_launch = call.kind == CallKind::kernel_launch;
  return {.kernel = kernel_name(host_.names[call.kernel]),
          .shape = is_launch ? shape_text(call.amount) : "",
          .call = host_.names[call.api],
          .stream = stream_of_call(call),
          .range = range_of(call)};
}

Place Places::of(const Operation& kernel, const HostCall& launch) const {
  Place place = of(launch);
  place.kernel = kernel_name(gpu_->names[kernel.name]);
  place.shape = shape_text(kernel.amount);
  return place;
}

Place Places::of(const Burst& burst) const {
  const Operation* longest = nullptr;
  const auto launch = std::find_if(burst.submits.begin(), burst.submits.end(),
                                   [](const Submit& submit) { return submit.is_launch(); });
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
