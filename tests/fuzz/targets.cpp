#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/read/stored/documents.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb::testing {
namespace {

const std::string origin = "input";

void require(bool holds, const char* promise) {
  if (!holds) {
    throw std::logic_error(std::string("broken promise: ") + promise);
  }
}

template <typename Span>
void check_spans(const Timeline& timeline, const std::vector<Span>& spans, Nanoseconds Span::*begin,
                 NameId Span::*name) {
  require(std::is_sorted(spans.begin(), spans.end(),
                         [begin](const Span& a, const Span& b) { return a.*begin < b.*begin; }),
          "spans are sorted");
  for (const Span& span : spans) {
    require(span.end - span.*begin >= 0, "no span ends before it begins");
    static_cast<void>(timeline.names[span.*name]);  // Throws if there is no such name.
  }
}

void check_timeline(const Timeline& timeline) {
  check_spans(timeline, timeline.operations, &Operation::start, &Operation::name);
  check_spans(timeline, timeline.calls, &HostCall::begin, &HostCall::api);
  check_spans(timeline, timeline.waits, &HostCall::begin, &HostCall::api);
  check_spans(timeline, timeline.ranges, &NamedSpan::begin, &NamedSpan::name);
  check_spans(timeline, timeline.overheads, &NamedSpan::begin, &NamedSpan::name);
}

bool check_trace(const std::optional<ImportedTrace>& trace) {
  if (!trace) {
    return false;
  }
  require(!trace->processes.empty() || trace->overlap_test, "a trace holds something");
  require(!trace->is_incomplete || !trace->warnings.empty(), "a loss comes with a warning");
  for (const ImportedProcess& process : trace->processes) {
    check_timeline(process.timeline);
  }
  if (const auto& test = trace->overlap_test) {
    require(test->streams > 0, "there are streams");
    for (const double time :
         {test->copy_ns, test->kernel_ns, test->in_turn_ns, test->streamed_ns}) {
      require(std::isfinite(time) && time > 0, "printed times can be divided by");
    }
  }
  return true;
}

template <const Reader& Format>
bool read_log(std::string_view bytes) {
  Input input({.origin = origin, .bytes = bytes});
  return check_trace(Format.read(input));
}

bool read_kineto(std::string_view bytes) {
  // Small enough for a fuzzer's inputs to pass them.
  const ImportLimits limits{.nesting = 32,
                            .record_bytes = 4096,
                            .decompressed_bytes = mebibyte,
                            .bytes_in_memory = mebibyte};
  return check_trace(read_trace_file({.origin = origin, .bytes = bytes, .limits = limits}));
}

bool read_native(std::string_view bytes) {
  check_timeline(parse_native_trace(bytes, origin).timeline);
  return true;
}

bool read_policy(std::string_view bytes) {
  parse_policy(std::string(bytes), origin);
  return true;
}

template <FuzzTarget Read>
bool unless_refused(std::string_view bytes) {
  try {
    return Read(bytes);
  } catch (const InputError& refusal) {
    require(std::string_view(refusal.what()).find(origin) != std::string_view::npos,
            "a refusal names the input");
    return false;
  }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{
      {"cuda-profile", unless_refused<read_log<cuda_profile_reader>>},
      {"gpu-trace-table", unless_refused<read_log<nsys_table_reader>>},
      {"kineto", unless_refused<read_kineto>},
      {"native", unless_refused<read_native>},
      {"policy", unless_refused<read_policy>},
      {"simple-streams", unless_refused<read_log<simple_streams_reader>>}};
  return targets;
}

}  // namespace cuperturb::testing
