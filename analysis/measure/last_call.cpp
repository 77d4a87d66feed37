#include "analysis/measure/last_call.hpp"

#include <algorithm>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

/// A call that failed counts: it is often why the program gave up.
bool is_made_by_program(const HostCall& call) {
  return !call.has(format::call_nested) && !call.has(format::call_by_tool);
}

}  // namespace

std::string last_call_of(const Program& program) {
  std::string phrase;
  Nanoseconds latest = 0;
  for (const ProcessTrace* trace : program.witness_traces) {
    const auto& calls = trace->timeline.calls;
    const NameTable& names = trace->timeline.names;
    const auto last = std::find_if(calls.rbegin(), calls.rend(), is_made_by_program);
    if (last == calls.rend() || last->begin < latest) {
      continue;
    }
    latest = last->begin;
    phrase = names[last->api] + (last->has(format::call_failed) ? ", which failed" : "");
    const auto launch = std::find_if(last, calls.rend(), [](const HostCall& call) {
      return call.kernel != 0 && is_made_by_program(call);
    });
    if (launch != calls.rend()) {
      phrase += (launch == last ? ", launching " : ", after launching ") +
                kernel_text(names[launch->kernel]);
    }
  }
  return phrase;
}

}  // namespace cuperturb
