// A short cut past watch_call() for calls that need only their record, as nearly all do.
//
// A launch pushes the witness out of the processor's caches, so every function and table on the way
// costs a miss. This path is therefore compiled into each wrapper, as one straight run of code.
//
// Its two clock readings are most of its cost, but a launch's own length is evidence: with all but
// each eighth length estimated, 17 of 1,708 recorded verdicts changed, some to false findings.
#pragma once

#include "injection/common/trace_writer.hpp"
#include "injection/witness/canary.hpp"
#include "injection/witness/capture.hpp"
#include "injection/witness/host_probe.hpp"
#include "injection/witness/kernel_names.hpp"
#include "injection/witness/launch_count.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"
#include "injection/witness/watched_call.hpp"

namespace cuperturb::witness {

/// The calls that a program makes by the thousand. Queries are left out, since they are folded.
constexpr bool has_short_cut(const Entry& entry) {
  using enum format::CallKind;
  const CallLayout& layout = entry.layout;
  return layout.effect == Effect::none && layout.flags == 0 && layout.kind != other &&
         layout.kind != initialize && layout.kind != module_load;
}

/// As template arguments the readers are inlined; as members of a constant they are not.
template <Reader Stream, Reader Subject, Reader Amount>
CallFacts read_facts(const Arguments& arguments) {
  return {Stream(arguments), Subject(arguments), Amount(arguments)};
}

inline bool needs_only_its_record(const Entry& entry, const CallFacts& facts, const void* caller) {
  return api_is_named[entry.index].load(std::memory_order_relaxed) && call_depth == 0 &&
         !thread_serves_tool && !is_tool_code(caller) && !is_any_capture_open() &&
         !is_canary_enabled() &&
         (entry.layout.kind != format::CallKind::kernel_launch || is_kernel_named(facts.subject)) &&
         injection::has_room_for<format::CallRecord>();
}

inline Result record_usual_call(const Entry& entry, const CallFacts& facts, DriverFunction target,
                                const Arguments& arguments) {
  auto& stored = injection::append_in_place<format::CallRecord>([&](format::CallRecord& record) {
    describe_call(entry, facts, record);
    record.begin = ticks();
  });
  const injection::RecordPin pin;
  ++call_depth;
  const Result result = invoke(target, arguments);
  const std::uint64_t end = ticks();
  --call_depth;
  if (result != Result::success) [[unlikely]] {
    stored.flags |= format::call_failed;
  }
  std::atomic_ref(stored.end).store(end, std::memory_order_release);
  count_launch(stored);
  keep_ticks_mapped(end);
  probe_host_if_due(entry.layout.kind, end);
  return result;
}

/// Apart from the short cut, so that only this way pays for an array in memory.
[[gnu::cold, gnu::noinline]] inline Result watch_unusual_call(CUPERTURB_DRIVER_PARAMETERS,
                                                              const Entry& entry,
                                                              DriverFunction target,
                                                              const void* caller) {
  return watch_call(entry, target, {CUPERTURB_DRIVER_ARGUMENTS}, caller);
}

/// Does what watch_call() does. The caller must be `gnu::flatten`.
template <EntryId Id>
Result watch_entry(DriverFunction target, const void* caller, CUPERTURB_DRIVER_PARAMETERS) {
  constexpr const Entry& entry = entry_of(Id);
  const Arguments arguments{CUPERTURB_DRIVER_ARGUMENTS};
  if constexpr (has_short_cut(entry)) {
    const CallFacts facts =
        read_facts<entry.layout.stream, entry.layout.subject, entry.layout.amount>(arguments);
    return needs_only_its_record(entry, facts, caller)
               ? record_usual_call(entry, facts, target, arguments)
               : watch_unusual_call(CUPERTURB_DRIVER_ARGUMENTS, entry, target, caller);
  } else {
    return watch_call(entry, target, arguments, caller);
  }
}

}  // namespace cuperturb::witness
