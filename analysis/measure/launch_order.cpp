#include <algorithm>
#include <deque>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// The first piece of work of each id, for one kind of call.
using WorkById = std::map<std::uint32_t, const Operation*>;

bool reaches_gpu_as(const HostCall& call, CallKind kind) {
  // An empty transfer never does.
  return call.kind == kind && is_made_submit(call) && (is_launch(call) || call.amount != 0);
}

class OrderMatcher {
 public:
  explicit OrderMatcher(const Timeline& witnessed)
      : host_(witnessed), work_(witnessed.calls.size()) {}

  void match(CallKind kind, const WorkById& by_id, bool may_end_early) {
    const auto calls = static_cast<std::size_t>(std::ranges::count_if(
        host_.calls, [kind](const HostCall& call) { return reaches_gpu_as(call, kind); }));
    std::size_t in_step = calls == by_id.size() ? calls : 0;
    if (may_end_early && by_id.size() < calls) {
      in_step = calls_in_whole_bursts(kind, by_id);
    }
    auto next = by_id.begin();
    for (const HostCall& call : host_.calls) {
      if (in_step > 0 && reaches_gpu_as(call, kind)) {
        work_of(call) = (next++)->second;
        --in_step;
      }
    }
  }

  std::vector<std::uint32_t> ids() && {
    if (has_several_feeders()) {
      for_each_burst(Trace(host_), {}, [this](const Burst& burst) { untangle_threads(burst); });
    }
    return transformed(work_, [](auto* work) { return work != nullptr ? work->correlation : 0; });
  }

 private:
  const Operation*& work_of(const HostCall& call) { return work_[&call - host_.calls.data()]; }

  bool has_several_feeders() {
    const auto first = std::ranges::find_if(host_.calls, is_submit);
    return std::any_of(first, host_.calls.end(), [first](const HostCall& call) {
      return is_submit(call) && call.thread != first->thread;
    });
  }

  /// How many calls there are before the first burst whose work is not all there, in its time.
  [[nodiscard]] std::size_t calls_in_whole_bursts(CallKind kind, const WorkById& by_id) const {
    std::size_t whole = 0;
    std::size_t seen = 0;
    auto next = by_id.begin();
    for (const Burst& burst : find_bursts(Trace(host_))) {
      for (const Submit& submit : burst.submits) {
        if (!reaches_gpu_as(*submit.call, kind)) {
          continue;
        }
        if (next == by_id.end() ||
            next->second->start < burst.begin - thresholds.instrument_slack ||
            next->second->end > burst.end + thresholds.instrument_slack) {
          return whole;
        }
        ++next;
        ++seen;
      }
      whole = seen;
    }
    return whole;
  }

  /// Threads that launch at the same moment can get their ids in either order. Each stream's own
  /// order is certain, so work is dealt out again to the stream that most of its neighbours name.
  void untangle_threads(const Burst& burst) {
    using Feeder = std::pair<std::uint32_t, std::uint64_t>;  // thread and stream handle
    using Queue = std::pair<std::uint32_t, CallKind>;        // the recorder's stream
    std::vector<const HostCall*> linked;
    std::map<Feeder, std::map<std::uint32_t, int>> votes;
    std::map<Queue, std::deque<const Operation*>> queues;
    for (const Submit& submit : burst.submits) {
      const HostCall& call = *submit.call;
      if (const Operation* work = work_of(call); work != nullptr && !work->in_graph) {
        linked.push_back(&call);
        ++votes[{call.thread, call.stream}][work->stream];
        queues[{work->stream, call.kind}].push_back(work);
      }
    }
    std::vector<const Operation*> dealt;
    for (const HostCall* call : linked) {
      const auto stream = std::ranges::max_element(votes[{call->thread, call->stream}], {},
                                                   [](const auto& vote) { return vote.second; });
      auto& queue = queues[{stream->first, call->kind}];
      if (queue.empty()) {
        return;
      }
      dealt.push_back(queue.front());
      queue.pop_front();
    }
    for (std::size_t index = 0; index < linked.size(); ++index) {
      work_of(*linked[index]) = dealt[index];
    }
  }

  const Timeline& host_;
  std::vector<const Operation*> work_;  // the first of each call
};

}  // namespace

Trace link_by_order(const Timeline& witnessed, const Timeline& recorded, bool may_end_early) {
  std::map<CallKind, WorkById> by_kind;
  for (const Operation& operation : recorded.operations) {
    if (recorded.can_tell.correlation) {
      WorkById& by_id = by_kind[call_behind(operation)];
      by_id.emplace_hint(by_id.end(), operation.correlation, &operation);
    }
  }
  OrderMatcher matcher(witnessed);
  for (const auto& [kind, by_id] : by_kind) {
    matcher.match(kind, by_id, may_end_early);
  }
  return {witnessed, recorded, std::move(matcher).ids()};
}

}  // namespace cuperturb
