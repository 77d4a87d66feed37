#include "analysis/measure/work_links.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <limits>
#include <unordered_set>

#include "analysis/measure/occupancy.hpp"
#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

constexpr std::uint32_t no_work = std::numeric_limits<std::uint32_t>::max();
constexpr unsigned number_bits = 32;
// Keeps the source's numbers apart from the handles that have a meaning of their own.
constexpr std::uint64_t numbered_stream = std::uint64_t{1} << number_bits;

/// The positions of the operations, each with its correlation id above it, sorted.
std::vector<std::uint64_t> correlation_keys(const std::vector<Operation>& operations) {
  std::vector<std::uint64_t> keys;
  keys.reserve(operations.size());
  for (const Operation& operation : operations) {
    keys.push_back(std::uint64_t{operation.correlation} << number_bits | keys.size());
  }
  boost::sort::pdqsort_branchless(keys.begin(), keys.end());
  return keys;
}

/// Ids rise with the calls, so the one that is looked for is nearly always the next.
std::size_t find_id(const std::vector<std::uint64_t>& keys, std::uint64_t id, std::size_t hint) {
  const auto is_at = [&](std::size_t at) {
    return at < keys.size() && keys[at] >> number_bits == id;
  };
  if (!is_at(hint)) {
    hint = std::lower_bound(keys.begin(), keys.end(), id << number_bits) - keys.begin();
  }
  return is_at(hint) ? hint : keys.size();
}

/// Each device has one. Only the first is given the witness's handle, or they would be one stream.
std::uint64_t first_default_stream(const Timeline& timeline) {
  std::uint64_t first = numbered_stream;
  for (const auto& [stream, kind] : timeline.stream_kinds) {
    first = kind == StreamKind::legacy_default ? std::min<std::uint64_t>(first, stream) : first;
  }
  return first;
}

}  // namespace

WorkLinks::WorkLinks(Timeline& timeline)
    : calls_(timeline.calls.data()),
      first_work_(timeline.calls.size(), no_work),
      default_stream_(first_default_stream(timeline)) {
  link(timeline);
  name_handles(timeline);
}

void WorkLinks::link(Timeline& timeline) {
  const std::vector<std::uint64_t> keys = correlation_keys(timeline.operations);
  std::vector<bool> is_claimed(keys.size());
  std::size_t next = 0;
  const auto claim = [&](HostCall& call) {
    const std::size_t first = find_id(keys, call.correlation, next);
    if (call.correlation == 0 || first == keys.size()) {
      return;
    }
    if (is_claimed[first]) {
      call.flags |= format::call_nested;
      return;
    }
    first_work_[&call - calls_] = static_cast<std::uint32_t>(first);
    for (next = first; next < keys.size() && keys[next] >> number_bits == call.correlation;) {
      is_claimed[next++] = true;
    }
  };
  for (HostCall& call : timeline.calls) {
    if (is_submit(call) && !call.has(format::call_nested)) {
      claim(call);
    }
    first_correlation_ = first_correlation_ != 0 ? first_correlation_ : call.correlation;
  }

  by_correlation_.reserve(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    by_correlation_.push_back(&timeline.operations[static_cast<std::uint32_t>(keys[index])]);
    if (!is_claimed[index]) {
      orphans_.push_back(by_correlation_.back());
    }
  }
  std::stable_sort(orphans_.begin(), orphans_.end(), starts_sooner);
}

void WorkLinks::name_handles(Timeline& timeline) const {
  std::unordered_set<std::uint64_t> placed_events;
  for (HostCall& call : timeline.calls) {
    if (const Operations work = work_of(call); !work.empty()) {
      call.stream = handle_of(work.front()->stream);
      continue;
    }
    call.stream = call.stream == unknown_handle ? unknown_handle : handle_of(call.stream);
    if (call.kind == CallKind::event_record && call.stream != unknown_handle) {
      placed_events.insert(call.subject);
    } else if ((call.kind == CallKind::event_wait || call.kind == CallKind::stream_wait_event) &&
               !placed_events.contains(call.subject)) {
      call.subject = unknown_handle;
    }
    // Frameworks ask after old events all the time, and do not wait for them.
    if (call.kind == CallKind::event_wait && call.has(format::call_query) && is_vague_wait(call)) {
      call.kind = CallKind::other;
    }
  }
}

Operations WorkLinks::work_of(const HostCall& call) const {
  const std::uint32_t first = first_work_[&call - calls_];
  if (first == no_work) {
    return {};
  }
  std::size_t past = first + 1;
  while (past < by_correlation_.size() && by_correlation_[past]->correlation == call.correlation) {
    ++past;
  }
  return Operations(by_correlation_).subspan(first, past - first);
}

std::uint64_t WorkLinks::handle_of(std::uint64_t stream) const {
  return stream == default_stream_ ? format::legacy_stream : stream | numbered_stream;
}

std::string traced_stream_name(std::uint64_t handle) {
  return handle == format::legacy_stream ? "default" : std::to_string(handle & ~numbered_stream);
}

}  // namespace cuperturb
