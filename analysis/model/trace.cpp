#include "analysis/model/trace.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <unordered_set>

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
    hint = std::ranges::lower_bound(keys, id << number_bits) - keys.begin();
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

TimeSet time_lost_to_tracer(const Timeline& timeline) {
  // Zero stands for a record that names no thread.
  std::unordered_set<std::uint32_t> threads{0};
  for (std::size_t call = 0; call < timeline.calls.size() && !timeline.overheads.empty(); ++call) {
    threads.insert(timeline.calls[call].thread);
  }
  TimeSet lost;
  for (const NamedSpan& overhead : timeline.overheads) {
    if (threads.contains(overhead.thread) && is_profilers_own(overhead, timeline.names)) {
      lost.add({overhead.begin, overhead.end});
    }
  }
  return lost;
}

}  // namespace

template <typename IdOf>
std::vector<std::size_t> Trace::link(IdOf id_of) {
  const std::vector<std::uint64_t> keys = correlation_keys(gpu_->operations);
  std::vector<bool> is_claimed(keys.size());
  std::vector<std::size_t> duplicates;
  first_work_.assign(host_->calls.size(), no_work);
  std::size_t next = 0;
  for (std::size_t call = 0; call < host_->calls.size(); ++call) {
    const std::uint32_t id = id_of(call);
    const std::size_t first = id == 0 ? keys.size() : find_id(keys, id, next);
    if (first < keys.size() && is_claimed[first]) {
      duplicates.push_back(call);
    } else if (first < keys.size()) {
      first_work_[call] = static_cast<std::uint32_t>(first);
      for (next = first; next < keys.size() && keys[next] >> number_bits == id;) {
        is_claimed[next++] = true;
      }
    }
  }
  by_correlation_.reserve(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    by_correlation_.push_back(&gpu_->operations[static_cast<std::uint32_t>(keys[index])]);
    if (!is_claimed[index]) {
      orphans_.push_back(by_correlation_.back());
    }
  }
  std::ranges::stable_sort(orphans_, starts_sooner);
  return duplicates;
}

Trace::Trace(const Timeline& witnessed, const Timeline& recorded,
             std::span<const std::uint32_t> ids)
    : host_(&witnessed), gpu_(&recorded) {
  link([ids](std::size_t call) { return ids[call]; });
}

Trace Trace::of_tracer(Timeline& timeline) {
  Trace trace(timeline);
  trace.gpu_ = &timeline;
  trace.default_stream_ = first_default_stream(timeline);
  std::vector<HostCall>& calls = timeline.calls;
  const auto first = std::ranges::find_if(calls, [](auto& call) { return call.correlation != 0; });
  trace.first_correlation_ = first != calls.end() ? first->correlation : 0;
  const auto id_of = [&calls](std::size_t index) {
    const HostCall& call = calls[index];
    return is_submit(call) && !call.has(format::call_nested) ? call.correlation : 0;
  };
  for (const std::size_t duplicate : trace.link(id_of)) {
    calls[duplicate].flags |= format::call_nested;
  }
  trace.name_handles(timeline);
  trace.tracers_time_ = time_lost_to_tracer(timeline);
  return trace;
}

void Trace::name_handles(Timeline& timeline) const {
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

Operations Trace::work_of(const HostCall& call) const {
  const std::uint32_t first =
      first_work_.empty() ? no_work : first_work_[&call - host_->calls.data()];
  if (first == no_work) {
    return {};
  }
  std::size_t past = first + 1;
  while (past < by_correlation_.size() &&
         by_correlation_[past]->correlation == by_correlation_[first]->correlation) {
    ++past;
  }
  return Operations(by_correlation_).subspan(first, past - first);
}

std::uint64_t Trace::handle_of(std::uint64_t stream) const {
  return stream == default_stream_ ? format::legacy_stream : stream | numbered_stream;
}

std::string Trace::stream_name(std::uint64_t handle) {
  return handle == format::legacy_stream ? "default" : std::to_string(handle & ~numbered_stream);
}

}  // namespace cuperturb
