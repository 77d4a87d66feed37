#include "analysis/read/profiles/records.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <limits>
#include <tuple>
#include <utility>

#include "analysis/read/profiles/call_links.hpp"
#include "analysis/read/profiles/per_name.hpp"
#include "analysis/read/profiles/sort_nearly_sorted.hpp"

namespace cuperturb {
namespace {

// A call that returned sooner has not waited for the GPU.
constexpr Nanoseconds briefest_notable_call = 50 * microsecond;
// Times since 1970 stay below this until 2116, and the difference of two cannot overflow.
constexpr Nanoseconds latest_possible_time = Nanoseconds{1} << 62U;
// A record that CUPTI never completed has one of its times zero, and so seems to last for years.
constexpr Nanoseconds longest_possible_span = 30 * (86'400 * second);

bool is_possible_span(Nanoseconds begin, Nanoseconds end) {
  return -longest_possible_span < begin && begin <= end && end < latest_possible_time &&
         end - begin < longest_possible_span;
}

/// Moves `from` to the end of `into`, and each of its names from one table to the other.
template <typename Item, typename Rename>
void move_named(std::vector<Item>& into, std::vector<Item>& from, NameId Item::*name,
                Rename& rename) {
  for (Item& item : from) {
    item.*name = rename(item.*name);
  }
  if (into.size() < from.size()) {
    into.swap(from);
  }
  into.insert(into.end(), from.begin(), from.end());
  from = std::vector<Item>();
}

// Ties are broken by content, so that the order of the records in the file does not matter.

void sort_operations(std::vector<Operation>& operations, const NameTable& names) {
  const auto key = [&names](const Operation& each) {
    return std::tie(each.correlation, each.end, each.device, each.stream, each.kind, each.amount,
                    names[each.name]);
  };
  sort_nearly_sorted(operations, [&key](const Operation& a, const Operation& b) {
    return a.start != b.start ? a.start < b.start : key(a) < key(b);
  });
}

void sort_calls(std::vector<HostCall>& calls, const NameTable& names) {
  sort_nearly_sorted(calls, [&names](const HostCall& a, const HostCall& b) {
    // Of two calls that share a correlation, the outer one comes first: it ends later, or is the
    // runtime's, whose names sort after the driver's.
    return a.begin != b.begin
               ? a.begin < b.begin
               : std::tie(a.correlation, b.end, names[b.api], a.thread, a.stream) <
                     std::tie(b.correlation, a.end, names[a.api], b.thread, b.stream);
  });
}

void sort_spans(std::vector<NamedSpan>& spans, const NameTable& names) {
  sort_nearly_sorted(spans, [&names](const NamedSpan& a, const NamedSpan& b) {
    return a.begin != b.begin ? a.begin < b.begin
                              : std::tie(b.end, a.thread, names[a.name]) <
                                    std::tie(a.end, b.thread, names[b.name]);
  });
}

/// A start of zero is CUPTI's "unknown", unless the trace's clock begins about there.
void drop_operations_at_zero(Timeline& timeline) {
  std::vector<Operation>& operations = timeline.operations;
  const auto later = std::partition_point(operations.begin(), operations.end(),
                                          [](const Operation& each) { return each.start <= 0; });
  if (later != operations.end() && later->start > 3600 * second) {
    timeline.untimed_operations += later - operations.begin();
    operations.erase(operations.begin(), later);
  }
}

void close_ranges(const std::vector<NamedSpan>& open_ranges, Timeline& timeline) {
  if (open_ranges.empty()) {
    return;
  }
  Nanoseconds last_moment = 0;
  for (const Operation& operation : timeline.operations) {
    last_moment = std::max(last_moment, operation.end);
  }
  for (const HostCall& call : timeline.calls) {
    last_moment = std::max(last_moment, call.end);
  }
  for (NamedSpan range : open_ranges) {
    range.end = std::max(range.begin, last_moment);
    timeline.ranges.push_back(range);
  }
}

Abilities abilities_shown_by(const Timeline& timeline) {
  const auto any_operation = [&timeline](auto test) {
    return std::any_of(timeline.operations.begin(), timeline.operations.end(), test);
  };
  return {
      .operations = true,
      .operation_times = true,
      .streams = true,
      .memory_kinds = true,
      .launch_shapes = !any_operation(
          [](auto& each) { return each.kind == OperationKind::kernel && each.amount == 0; }),
      .host_calls = !timeline.calls.empty(),
      .correlation = any_operation([](auto& each) { return each.correlation != 0; }),
  };
}

}  // namespace

Api ProcessRecords::api_named(std::string_view name) {
  return {timeline.names.intern(plain_api_name(name)), api_meaning(name)};
}

void ProcessRecords::add(const Operation& operation) {
  if (is_possible_span(operation.start, operation.end)) {
    timeline.operations.push_back(operation);
  } else {
    ++timeline.untimed_operations;
  }
}

void ProcessRecords::add_call(const Api& api, CallTimes times, std::uint32_t thread,
                              std::uint32_t correlation, bool failed) {
  const ApiMeaning& meaning = api.meaning;
  if (!is_possible_span(times.begin, times.end) ||
      (meaning.is_bystander && times.end - times.begin < briefest_notable_call)) {
    return;
  }
  timeline.calls.push_back({
      .begin = times.begin,
      .end = times.end,
      .thread = thread,
      .correlation = correlation,
      .api = api.name,
      .kind = meaning.kind,
      .flags = static_cast<std::uint8_t>(meaning.flags | (failed ? format::call_failed : 0)),
  });
}

void ProcessRecords::add_wait(const HostCall& wait) {
  if (wait.kind != CallKind::other && is_possible_span(wait.begin, wait.end)) {
    timeline.waits.push_back(wait);
    links.push_back({wait.correlation, static_cast<std::uint32_t>(wait.stream), wait.subject});
  }
}

void ProcessRecords::add_range(const NamedSpan& range, bool was_ended) {
  if (is_possible_span(range.begin, range.end)) {
    (was_ended ? timeline.ranges : open_ranges).push_back(range);
  }
}

void ProcessRecords::add_overhead(const NamedSpan& overhead) {
  if (is_possible_span(overhead.begin, overhead.end)) {
    timeline.overheads.push_back(overhead);
  }
}

void ProcessRecords::absorb(ProcessRecords other) {
  Timeline& theirs = other.timeline;
  std::vector<NameId> new_ids;
  const auto rename = [&](NameId id) {
    while (new_ids.size() <= id) {
      new_ids.push_back(timeline.names.intern(theirs.names[static_cast<NameId>(new_ids.size())]));
    }
    return new_ids[id];
  };
  move_named(timeline.operations, theirs.operations, &Operation::name, rename);
  move_named(timeline.calls, theirs.calls, &HostCall::api, rename);
  move_named(timeline.waits, theirs.waits, &HostCall::api, rename);
  move_named(timeline.ranges, theirs.ranges, &NamedSpan::name, rename);
  move_named(timeline.overheads, theirs.overheads, &NamedSpan::name, rename);
  move_named(open_ranges, other.open_ranges, &NamedSpan::name, rename);
  timeline.stream_kinds.merge(theirs.stream_kinds);
  timeline.untimed_operations += theirs.untimed_operations;
  links.insert(links.end(), other.links.begin(), other.links.end());
}

Timeline ProcessRecords::finish() && {
  close_ranges(open_ranges, timeline);
  const NameTable& names = timeline.names;
  auto host_side = std::async([this, &names] {
    sort_calls(timeline.calls, names);
    sort_calls(timeline.waits, names);
    mark_nested_calls(timeline);
  });
  sort_operations(timeline.operations, names);
  drop_operations_at_zero(timeline);
  sort_spans(timeline.ranges, names);
  sort_spans(timeline.overheads, names);
  PerName<bool> communicates(names, is_communication);
  for (Operation& operation : timeline.operations) {
    operation.communicates = communicates(operation.name);
  }
  host_side.get();
  link_calls(timeline, std::move(links));
  timeline.can_tell = abilities_shown_by(timeline);
  return std::move(timeline);
}

ProcessRecords& Records::of(std::uint32_t pid) {
  if (last_ == nullptr || pid != last_pid_) {
    last_ = &processes_[pid];
    last_pid_ = pid;
    Timeline& timeline = last_->timeline;
    timeline.operations.reserve(std::exchange(expected_operations_, 0));
    timeline.calls.reserve(std::exchange(expected_calls_, 0));
  }
  return *last_;
}

void Records::expect(std::size_t operations, std::size_t calls) {
  expected_operations_ = operations;
  expected_calls_ = calls;
  last_ = nullptr;
}

void Records::absorb(Records&& other) {
  for (auto& [pid, process] : other.processes_) {
    of(pid).absorb(std::move(process));
  }
}

std::vector<ImportedProcess> Records::finish() && {
  std::vector<ImportedProcess> processes;
  for (auto& [pid, process] : processes_) {
    if (process.has_gpu_work()) {
      processes.push_back({.pid = pid, .timeline = std::move(process).finish()});
    }
  }
  return processes;
}

std::vector<std::uint8_t> devices_used_in(const Timeline& timeline) {
  std::vector<std::uint8_t> devices;
  for (const Operation& operation : timeline.operations) {
    if (std::find(devices.begin(), devices.end(), operation.device) == devices.end()) {
      devices.push_back(operation.device);
    }
  }
  std::sort(devices.begin(), devices.end());
  return devices;
}

void keep_used_devices(Timeline& timeline) {
  std::vector<Device> used;
  for (const std::uint8_t id : devices_used_in(timeline)) {
    const auto device = std::find_if(timeline.devices.begin(), timeline.devices.end(),
                                     [id](const Device& each) { return each.id == id; });
    if (device != timeline.devices.end()) {
      used.push_back(*device);
    }
  }
  timeline.devices = std::move(used);
}

CopyDirection direction_of_copy_kind(std::int64_t kind) {
  using enum format::CopyDirection;
  constexpr std::array directions{unknown,   to_device, to_host,   to_device, to_host,
                                  on_device, on_device, on_device, on_device, on_host,
                                  peer,      to_device, to_host,   peer};
  return kind >= 0 && kind < std::ssize(directions) ? directions.at(kind) : unknown;
}

CallKind kind_of_wait_type(std::int64_t type) {
  constexpr std::array kinds{CallKind::other, CallKind::event_wait, CallKind::stream_wait_event,
                             CallKind::stream_wait, CallKind::context_wait};
  return type >= 0 && type < std::ssize(kinds) ? kinds.at(type) : CallKind::other;
}

void note_stream_flag(Timeline& timeline, std::uint32_t stream, std::int64_t flag) {
  constexpr std::array kinds{StreamKind::blocking, StreamKind::non_blocking,
                             StreamKind::legacy_default};
  if (flag >= 1 && flag <= std::ssize(kinds)) {
    timeline.stream_kinds[stream] = kinds.at(flag - 1);
  }
}

std::uint16_t kib_rounded_up(std::uint64_t bytes) {
  constexpr std::uint64_t kib = 1024;
  constexpr std::uint64_t most = std::numeric_limits<std::uint16_t>::max() * kib;
  return static_cast<std::uint16_t>((std::min(bytes, most) + kib - 1) / kib);
}

}  // namespace cuperturb
