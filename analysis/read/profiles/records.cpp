#include "analysis/read/profiles/records.hpp"

#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <future>
#include <limits>
#include <ranges>
#include <tuple>
#include <utility>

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

// Ties are broken by content, so that the
// order of the records in the file does not matter.

void sort_operations(std::vector<Operation>& operations, const NameTable& names) {
  const auto key = [&names](const Operation& each) {
    return std::tie(each.correlation, each.end, each.device, each.stream, each.kind, each.amount,
                    names[each.name]);
  };
  boost::sort::pdqsort(operations.begin(), operations.end(),
                       [&key](const Operation& a, const Operation& b) {
                         return a.start != b.start ? a.start < b.start : key(a) < key(b);
                       });
}

void sort_calls(std::vector<HostCall>& calls, const NameTable& names) {
  boost::sort::pdqsort(calls.begin(), calls.end(), [&names](const HostCall& a, const HostCall& b) {
    // Of two calls that share a correlation, the outer one comes first: it ends later, or is the
    // runtime's, whose names sort after the driver's.
    return a.begin != b.begin
               ? a.begin < b.begin
               : std::tie(a.correlation, b.end, names[b.api], a.thread, a.stream) <
                     std::tie(b.correlation, a.end, names[a.api], b.thread, b.stream);
  });
}

void sort_spans(std::vector<NamedSpan>& spans, const NameTable& names) {
  boost::sort::pdqsort(spans.begin(), spans.end(),
                       [&names](const NamedSpan& a, const NamedSpan& b) {
                         return a.begin != b.begin ? a.begin < b.begin
                                                   : std::tie(b.end, a.thread, names[a.name]) <
                                                         std::tie(a.end, b.thread, names[b.name]);
                       });
}

/// A start of zero is CUPTI's "unknown", unless the trace's clock begins about there.
void drop_operations_at_zero(Timeline& timeline) {
  std::vector<Operation>& operations = timeline.operations;
  const auto later = std::ranges::upper_bound(operations, 0, {}, &Operation::start);
  if (later != operations.end() && later->start > 3600 * second) {
    timeline.untimed_operations += later - operations.begin();
    operations.erase(operations.begin(), later);
  }
}

void close_ranges(const std::vector<NamedSpan>& open_ranges, Timeline& timeline) {
  const Nanoseconds last_moment = open_ranges.empty() ? 0 : timeline.end();
  for (NamedSpan range : open_ranges) {
    range.end = std::max(range.begin, last_moment);
    timeline.ranges.push_back(range);
  }
}

Abilities abilities_shown_by(const Timeline& timeline) {
  const auto lacks_its_shape = [](const Operation& each) {
    return each.kind == OperationKind::kernel && each.amount == 0;
  };
  return {.operations = true,
          .operation_times = true,
          .streams = true,
          .memory_kinds = true,
          .launch_shapes = std::ranges::none_of(timeline.operations, lacks_its_shape),
          .host_calls = !timeline.calls.empty(),
          .correlation = std::ranges::any_of(timeline.operations, &Operation::correlation)};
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

void ProcessRecords::add_call(const Api& api, Window times, std::uint32_t thread,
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

void ProcessRecords::add_wait(Window times, const CallLink& awaited, std::int64_t type) {
  constexpr std::array kinds{CallKind::event_wait, CallKind::stream_wait_event,
                             CallKind::stream_wait, CallKind::context_wait};
  if (type >= 1 && type <= std::ssize(kinds) && is_possible_span(times.begin, times.end)) {
    timeline.waits.push_back({.begin = times.begin,
                              .end = times.end,
                              .stream = awaited.stream,
                              .subject = awaited.subject,
                              .correlation = awaited.correlation,
                              .kind = kinds.at(type - 1)});
    links.push_back(awaited);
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
  PerName communicates(names, is_communication);
  for (Operation& operation : timeline.operations) {
    operation.communicates = communicates(operation.name);
  }
  host_side.get();
  link_calls(timeline, std::move(links));
  timeline.can_tell = abilities_shown_by(timeline);
  return std::move(timeline);
}

void shift_times(Timeline& timeline, Nanoseconds shift) {
  const auto shift_all = [shift](auto& list, auto begin) {
    for (auto& item : list) {
      item.*begin += shift;
      item.end += shift;
    }
  };
  shift_all(timeline.operations, &Operation::start);
  shift_all(timeline.calls, &HostCall::begin);
  shift_all(timeline.waits, &HostCall::begin);
  shift_all(timeline.ranges, &NamedSpan::begin);
  shift_all(timeline.overheads, &NamedSpan::begin);
}

std::set<std::uint8_t> devices_used_in(const Timeline& timeline) {
  const auto devices = std::views::transform(timeline.operations, &Operation::device);
  return {devices.begin(), devices.end()};
}

void keep_used_devices(Timeline& timeline) {
  const std::vector<Device> all = std::exchange(timeline.devices, {});
  for (const std::uint8_t id : devices_used_in(timeline)) {
    if (const auto device = std::ranges::find(all, id, &Device::id); device != all.end()) {
      timeline.devices.push_back(*device);
    } else if (!all.empty() &&
               std::ranges::count(all, all.front().name, &Device::name) == std::ssize(all)) {
      // AMD's tracer numbers the GPUs of its work after the CPUs, and those of its list from zero.
      timeline.devices.emplace_back(all.front()).id = id;
    }
  }
}

CopyDirection direction_of_copy_kind(std::int64_t kind) {
  using enum format::CopyDirection;
  constexpr std::array directions{unknown,   to_device, to_host,   to_device, to_host,
                                  on_device, on_device, on_device, on_device, on_host,
                                  peer,      to_device, to_host,   peer};
  return kind >= 0 && kind < std::ssize(directions) ? directions.at(kind) : unknown;
}

CopyDirection direction_in_name(std::string_view name) {
  // In the order of CUPTI's kinds of copies.
  constexpr std::array kinds{"HtoD", "DtoH", "HtoA", "AtoH", "AtoA",
                             "AtoD", "DtoA", "DtoD", "HtoH", "PtoP"};
  const auto* kind =
      std::ranges::find_if(kinds, [name](auto each) { return name.find(each) != name.npos; });
  return direction_of_copy_kind(kind == kinds.end() ? 0 : kind - kinds.begin() + 1);
}

std::uint16_t kib_rounded_up(std::uint64_t bytes) {
  constexpr std::uint64_t kib = 1024;
  constexpr std::uint64_t most = std::numeric_limits<std::uint16_t>::max() * kib;
  return static_cast<std::uint16_t>((std::min(bytes, most) + kib - 1) / kib);
}

}  // namespace cuperturb
