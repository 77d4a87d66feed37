#include "analysis/measure/last_call.hpp"

#include <algorithm>

#include "analysis/model/calls.hpp"

namespace cuperturb {
namespace {

/// A call that failed counts: it is often why the program gave up.
bool is_made_by_program(const HostCall& call) {
  return !call.has(format::call_nested) && !call.has(format::call_by_tool);
}

Message describe_call(const Timeline& timeline, const HostCall& call) {
  const Message name{call.has(format::call_failed) ? Reason::failed_call : Reason::quoted,
                     timeline.names[call.api]};
  const auto first = std::make_reverse_iterator(timeline.calls.data());
  const auto launch = std::find_if(std::make_reverse_iterator(&call + 1), first, [](auto& each) {
    return each.kernel != 0 && is_made_by_program(each);
  });
  return launch == first ? name
                         : Message{&*launch == &call ? Reason::launching : Reason::after_launching,
                                   name, timeline.names[launch->kernel]};
}

}  // namespace

Message last_call_of(const Program& program) {
  Message described;
  Nanoseconds latest = 0;
  for (const ProcessTrace* trace : program.witness_traces) {
    const auto& calls = trace->timeline.calls;
    const auto last = std::find_if(calls.rbegin(), calls.rend(), is_made_by_program);
    if (last != calls.rend() && last->begin >= latest) {
      latest = last->begin;
      described = describe_call(trace->timeline, *last);
    }
  }
  return described;
}

Message unfinished_call_of(const Program& program) {
  for (const ProcessTrace* trace : program.witness_traces) {
    for (const HostCall& call : trace->timeline.calls) {
      if (!call.returned && is_programs_own(call)) {
        return describe_call(trace->timeline, call);
      }
    }
  }
  return {};
}

}  // namespace cuperturb
