// A tracer notes only a call's name and times. The rest follows from the other records.
#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "analysis/model/timeline.hpp"
#include "analysis/read/profiles/records.hpp"

namespace cuperturb {
namespace {

/// Finds the first of a list's items with a correlation. A hash table of indices: it takes 12 bytes
/// an item or less, and neighbouring correlations stay neighbours in memory.
template <typename Item>
class ByCorrelation {
 public:
  explicit ByCorrelation(const std::vector<Item>& items)
      : items_(items), first_(std::bit_ceil(items.size() + 1) - 1, none), next_(items.size()) {
    for (std::uint32_t index = 0; index < items.size(); ++index) {
      const std::uint32_t correlation = items[index].correlation;
      if (correlation != 0 && find(correlation) == nullptr) {
        next_[index] = std::exchange(first_[bucket_of(correlation)], index);
      }
    }
  }

  [[nodiscard]] const Item* find(std::uint32_t correlation) const {
    std::uint32_t index = items_.empty() ? none : first_[bucket_of(correlation)];
    while (index != none && items_[index].correlation != correlation) {
      index = next_[index];
    }
    return index == none ? nullptr : &items_[index];
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  [[nodiscard]] std::uint32_t bucket_of(std::uint32_t correlation) const {
    return correlation % static_cast<std::uint32_t>(first_.size());
  }

  const std::vector<Item>& items_;
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
};

bool leaves_an_operation(const HostCall& call) {
  return is_submit(call) && call.kind != CallKind::host_function;
}

void describe_by_work(HostCall& call, const Operation& work) {
  if (call.kind == CallKind::other) {
    call.kind = call_behind(work);
  }
  if (!leaves_an_operation(call)) {
    return;
  }
  if (work.direction == CopyDirection::on_device || work.direction == CopyDirection::peer) {
    call.flags &= static_cast<std::uint8_t>(~format::call_synchronous);
  }
  call.stream = work.stream;
  call.subject = work.name;
  if (call.kind != CallKind::graph_launch) {
    call.amount = work.amount;
    call.kernel = work.name;
  }
}

/// Keeps the list of the threads that are capturing a graph.
void follow_captures(std::vector<std::uint32_t>& threads, const HostCall& call, CaptureEdge edge) {
  if (edge == CaptureEdge::begin && !call.has(format::call_failed)) {
    threads.push_back(call.thread);
  } else if (edge == CaptureEdge::end && !threads.empty()) {
    // A relaxed capture may be ended by another thread.
    const auto own = std::ranges::find(threads, call.thread);
    threads.erase(own == threads.end() ? threads.begin() : own);
  }
}

/// For a call that left no operation during a capture.
bool is_captured(const HostCall& call, const std::vector<std::uint32_t>& threads) {
  // Other threads can launch into a capturing stream, as PyTorch's backward pass does.
  return leaves_an_operation(call) ||
         ((call.kind == CallKind::event_record || call.kind == CallKind::stream_wait_event ||
           call.kind == CallKind::host_function) &&
          std::ranges::count(threads, call.thread) > 0);
}

}  // namespace

void mark_nested_calls(Timeline& timeline) {
  PerName meaning_of(timeline.names, api_meaning);
  std::unordered_map<std::uint32_t, const HostCall*> last_runtime_calls;
  for (HostCall& call : timeline.calls) {
    const HostCall*& outer = last_runtime_calls[call.thread];
    if (!meaning_of(call.api).is_driver) {
      outer = &call;
    } else if (outer != nullptr && call.end <= outer->end &&
               (call.begin < outer->end || call.correlation == outer->correlation) &&
               // Of a runtime call that is not known here, the driver's tells more.
               (outer->kind != CallKind::other || call.kind == CallKind::other ||
                call.correlation == outer->correlation)) {
      call.flags |= format::call_nested;
    }
  }
}

void link_calls(Timeline& timeline, std::vector<CallLink> links) {
  std::sort(links.begin(), links.end());
  const ByCorrelation<CallLink> link_of(links);
  const ByCorrelation<Operation> work_of(timeline.operations);
  PerName meaning_of(timeline.names, api_meaning);
  std::vector<std::uint32_t> capturing;
  std::vector<std::uint32_t> graph_launches;
  for (HostCall& call : timeline.calls) {
    const bool is_nested = call.has(format::call_nested);
    if (call.kind == CallKind::other && !is_nested) {
      follow_captures(capturing, call, meaning_of(call.api).capture);
    }
    const Operation* work = work_of.find(call.correlation);
    if (work != nullptr && !(is_nested && call.kind == CallKind::other)) {
      describe_by_work(call, *work);
    } else if (!capturing.empty() && is_captured(call, capturing)) {
      call.flags |= format::call_captured;
    }
    if (const CallLink* link = link_of.find(call.correlation)) {
      call.stream = link->stream;
      call.subject = link->subject;
    }
    if (call.kind == CallKind::graph_launch && work != nullptr) {
      graph_launches.push_back(call.correlation);
    }
  }
  std::ranges::sort(graph_launches);
  for (Operation& operation : timeline.operations) {
    operation.in_graph |= operation.kind != OperationKind::graph &&
                          std::ranges::binary_search(graph_launches, operation.correlation);
  }
}

}  // namespace cuperturb
