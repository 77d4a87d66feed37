// The path that can take any call. It takes no lock, allocates nothing and makes no system call,
// except to map the next chunk of the trace, to probe the host, to count a new graph's kernels, or
// to wake a thread that awaits this very launch.
#include "injection/witness/watched_call.hpp"

#include <atomic>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/canary.hpp"
#include "injection/witness/capture.hpp"
#include "injection/witness/host_probe.hpp"
#include "injection/witness/kernel_names.hpp"
#include "injection/witness/late_recorder.hpp"
#include "injection/witness/launch_count.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/polling.hpp"
#include "injection/witness/proc_address.hpp"
#include "injection/witness/ticks.hpp"
#include "injection/witness/tools.hpp"

namespace cuperturb::witness {
namespace {

using format::CallRecord;

/// One call on its way through the witness.
struct Call {
  const Entry& entry;
  DriverFunction target;
  const Arguments& arguments;
  CallRecord record;
  Result result = Result::success;
};

CallRecord describe_and_mark(const Entry& entry, const Arguments& arguments, const void* caller) {
  const CallLayout& layout = entry.layout;
  CallRecord record{};
  describe_call(entry,
                {layout.stream(arguments), layout.subject(arguments), layout.amount(arguments)},
                record);
  if (layout.stays_on_device(arguments) != 0) {
    record.flags = 0;
  }
  if (call_depth != 0) {
    record.flags |= format::call_nested;
  }
  if (thread_serves_tool || is_tool_code(caller)) {
    record.flags |= format::call_by_tool;
  }
  if (is_capturing(record.stream)) {
    record.flags |= format::call_captured;
  }
  return record;
}

void write_names(const Call& call) {
  std::atomic<bool>& is_named = api_is_named[call.entry.index];
  if (!is_named.load(std::memory_order_relaxed)) {
    const format::NameRecord name{{}, format::NameSpace::api, call.entry.index, ticks()};
    is_named = injection::append(name, call.entry.symbol) != nullptr;
  }
  if (call.record.call == format::CallKind::kernel_launch) {
    ensure_kernel_named(call.record.subject);
  }
}

void forward_call(Call& call) {
  ++call_depth;
  call.result = invoke(call.target, call.arguments);
  call.record.end = ticks();
  --call_depth;
  if (call.result != Result::success) {
    call.record.flags |= format::call_failed;
  } else if (call.entry.layout.effect == Effect::creates_stream) {
    call.record.stream = *pointer_in<Word>(call.arguments[0]);
  } else if (call.entry.layout.effect == Effect::instantiates_graph) {
    call.record.subject = *pointer_in<Word>(call.arguments[0]);
    call.record.amount = kernel_nodes_in(call.arguments[1]);
  } else if (call.record.call == format::CallKind::stream_wait_event &&
             is_capturing(call.record.stream)) {  // The stream may just have joined a capture.
    call.record.flags |= format::call_captured;
  }
}

/// The entry is written first, so that a call which never returns is in the trace.
void record_call(Call& call) {
  const std::uint64_t position_before = injection::append_position();
  call.record.begin = ticks();
  CallRecord* const stored = injection::append(call.record);
  if (stored == nullptr) {
    forward_call(call);
    return;
  }
  const std::uint64_t position = injection::append_position();
  const injection::RecordPin pin;
  if (position != position_before + sizeof *stored) {  // Mapping a chunk is not the call's time.
    stored->begin = call.record.begin = ticks();
  }
  forward_call(call);
  stored->stream = call.record.stream;
  stored->subject = call.record.subject;
  stored->amount = call.record.amount;
  stored->flags = call.record.flags;
  std::atomic_ref(stored->end).store(call.record.end, std::memory_order_release);
  if (call.result == Result::not_ready) {
    remember_unanswered_poll(stored, position);
  }
}

void record_repeated_poll(Call& call, CallRecord& earlier) {
  const injection::RecordPin pin;
  call.record.begin = ticks();
  forward_call(call);
  if (call.result == Result::not_ready) {
    earlier.end = call.record.end;
  } else {
    injection::append(call.record);
  }
}

void apply_effect(const Call& call) {
  const bool succeeded = call.result == Result::success;
  switch (call.entry.layout.effect) {
    case Effect::loads_tools:
      return look_for_tools();
    case Effect::creates_context:
      return note_current_context();
    case Effect::begins_capture:
      if (succeeded) {
        note_capture_begun();
      }
      return;
    case Effect::ends_capture:  // It can fail and still end the capture, or fail and leave it open.
      if ((call.record.flags & format::call_captured) != 0 && !is_capturing(call.record.stream)) {
        note_capture_ended();
      }
      return;
    case Effect::names_kernel:
      if (succeeded) {
        name_kernel(*pointer_in<Word>(call.arguments[0]), pointer_in<char>(call.arguments[2]));
      }
      return;
    case Effect::derives_kernel:
      if (succeeded) {
        note_derived_kernel(*pointer_in<Word>(call.arguments[0]));
      }
      return;
    case Effect::unloads_kernels:
    case Effect::ends_context:
      return forget_asked_kernel_names();
    default:
      return;
  }
}

void pass_through(Call& call) {
  write_names(call);
  const bool is_query = (call.record.flags & format::call_query) != 0;
  if (CallRecord* const earlier = is_query ? find_unanswered_poll(call.record) : nullptr) {
    record_repeated_poll(call, *earlier);
  } else {
    record_call(call);
  }
  apply_effect(call);
  if (call.result != Result::not_ready) {  // A clock record would end the folding of polls.
    keep_ticks_mapped(call.record.end);
  }
}

}  // namespace

Result watch_call(const Entry& entry, DriverFunction target, const Arguments& arguments,
                  const void* caller) {
  ensure_started();
  if (entry.layout.effect == Effect::finds_function) {
    return get_proc_address(target, arguments);
  }
  if (entry.layout.effect == Effect::switches_context) {
    const Result result = invoke(target, arguments);
    note_current_context();
    return result;
  }
  Call call{entry, target, arguments, describe_and_mark(entry, arguments, caller)};
  const bool by_program = (call.record.flags & (format::call_nested | format::call_by_tool)) == 0;
  const bool canary_attends = by_program && is_canary_enabled();
  if (canary_attends) {
    canary_before_call(call.record, entry.layout.effect);
  }
  pass_through(call);
  count_launch(call.record);
  if (canary_attends) {
    canary_after_call(call.record);
    attach_recorder_if_asked(call.record.call);
  }
  if (by_program) {
    probe_host_if_due(call.record.call, ticks());
  }
  return call.result;
}

void forget_api_names() {
  for (std::atomic<bool>& is_named : api_is_named) {
    is_named = false;
  }
}

}  // namespace cuperturb::witness
