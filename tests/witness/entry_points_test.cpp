// Every row of the witness's table against the Toolkit's prototypes, over every route to the
// driver.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <set>

#include "analysis/read/profiles/api_names.hpp"
#include "analysis/read/regex.hpp"
#include "injection/witness/entry_table.hpp"
#include "tests/witness/driver_prototypes.hpp"
#include "tests/witness/witnessed_run.hpp"

namespace cuperturb::testing {
namespace {

struct TableRow {
  std::string symbol;
  int since;

  [[nodiscard]] std::string base_name() const { return symbol.substr(0, symbol.find('_')); }
  [[nodiscard]] std::string prototype_name() const {
    const std::size_t suffix = symbol.find("_pt");
    return base_name() + "_v" + std::to_string(since) +
           (suffix == std::string::npos ? "" : symbol.substr(suffix));
  }
};

std::vector<TableRow> rows_up_to(int version) {
  std::vector<TableRow> rows;
#define WATCH(symbol, since, ...) rows.push_back({#symbol, since});
#include "injection/witness/entry_points.def"
  std::erase_if(rows, [version](const TableRow& row) { return row.since > version; });
  return rows;
}

/// The first rule that matches a part of the name wins.
CallKind kind_by_name(const std::string& name) {
  const std::vector<std::pair<CallKind, std::vector<std::string>>> rules{
      {CallKind::host_function, {"HostFunc", "Callback", "Value", "MemOp", "Semaphores"}},
      {CallKind::profiler_start, {"ProfilerStart"}},
      {CallKind::profiler_stop, {"ProfilerStop"}},
      {CallKind::graph_launch, {"GraphLaunch"}},
      {CallKind::kernel_launch, {"Launch"}},
      {CallKind::copy, {"Memcpy", "Prefetch", "Decompress"}},
      {CallKind::memset, {"Memset"}},
      {CallKind::context_wait, {"CtxSynchronize"}},
      {CallKind::stream_wait, {"StreamSynchronize", "StreamQuery"}},
      {CallKind::event_wait, {"EventSynchronize", "EventQuery"}},
      {CallKind::event_record, {"EventRecord", "RecordEvent"}},
      {CallKind::stream_wait_event, {"WaitEvent"}},
      {CallKind::stream_create, {"StreamCreate"}},
      {CallKind::initialize, {"Init", "Ctx"}},
      {CallKind::allocate, {"Alloc", "Register", "Create", "Map"}},
      {CallKind::release, {"Free", "Unregister", "Release", "Unmap", "ArrayDestroy"}},
      {CallKind::module_load, {"Load"}},
  };
  for (const auto& [kind, parts] : rules) {
    for (const std::string& part : parts) {
      if (contains(name, part)) {
        return kind;
      }
    }
  }
  return CallKind::other;
}

/// A call with a different number for each argument, and pointers to zeros.
class NumberedCall {
 public:
  explicit NumberedCall(Prototype prototype) : prototype_(std::move(prototype)) {}

  [[nodiscard]] std::string script_arguments() const {
    constexpr std::uint64_t undefined_half = 0xDEAD00000000;
    std::string text;
    for (const Parameter& parameter : prototype_.parameters) {
      const bool narrow = parameter.type.ends_with("int");
      text += " " + std::to_string(value(parameter.name) | (narrow ? undefined_half : 0));
    }
    return text;
  }

  [[nodiscard]] CallKind kind() const { return kind_by_name(prototype_.base_name); }

  [[nodiscard]] std::uint64_t stream() const {
    const std::uint64_t given = is_of_a_context() ? format::every_stream : value("CUstream");
    if (given != 0 || !(kind() == CallKind::kernel_launch || moves_bytes())) {
      return given;
    }
    return prototype_.suffix.empty() ? format::legacy_stream : format::per_thread_stream;
  }

  [[nodiscard]] std::uint64_t subject() const {
    return kind() == CallKind::context_wait    ? value("CUcontext")
           : kind() == CallKind::stream_create ? value("CUgreenCtx")
           : kind() == CallKind::module_load
               ? 0
               : value("CUfunction") + value("CUevent") + value("CUgraphExec");
  }

  [[nodiscard]] std::uint64_t amount() const {
    const std::string& name = prototype_.base_name;
    switch (kind()) {
      case CallKind::kernel_launch:
        return format::launch_shape(value("gridDimX") * value("gridDimY") * value("gridDimZ") +
                                        value("grid_width") * value("grid_height"),
                                    value("blockDimX") * value("blockDimY") * value("blockDimZ"));
      case CallKind::copy:
        return contains(name, "Batch") ? 0 : value("ByteCount") + value("count") + value("size");
      case CallKind::memset:
        return (contains(name, "D32")   ? 4
                : contains(name, "D16") ? 2
                                        : 1) *
               (value("N") + value("Width") * value("Height"));
      case CallKind::allocate:
        return value("bytesize") + value("size") + value("WidthInBytes") * value("Height");
      case CallKind::stream_create:
        return value("flags") + value("Flags");
      default:
        return is_of_a_context() ? value("CUcontext") + value("CUgreenCtx") : 0;
    }
  }

  [[nodiscard]] unsigned flags() const {
    return (moves_bytes() && value("CUstream") == 0 && !stays_on_device(prototype_.base_name)
                ? format::call_synchronous
                : 0) |
           (contains(prototype_.base_name, "Query") ? format::call_query : 0);
  }

 private:
  [[nodiscard]] bool is_of_a_context() const {
    return contains(prototype_.base_name, "Ctx") && prototype_.base_name.ends_with("Event");
  }

  [[nodiscard]] bool moves_bytes() const {
    return kind() == CallKind::copy || kind() == CallKind::memset;
  }

  /// Of the parameter with this name or type; zero if there is none, or it is a pointer.
  [[nodiscard]] std::uint64_t value(const std::string& name_or_type) const {
    std::uint64_t number = 10;
    for (const Parameter& parameter : prototype_.parameters) {
      if (parameter.name == name_or_type || parameter.type == name_or_type) {
        return parameter.type.ends_with('*') ? 0 : number;
      }
      number += 2;
    }
    return 0;
  }

  Prototype prototype_;
};

ProcessTrace trace_of_script(const std::string& route, const std::string& script) {
  const ScratchFolder scratch;
  write_file(scratch / "script", script);
  return trace_of({subject("scripted_caller"), route, scratch / "script"});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(entry_points)

BOOST_AUTO_TEST_CASE(every_row_is_forwarded_and_decoded_on_every_route) {
  const std::map<std::string, Prototype> prototypes = read_driver_prototypes();
  std::vector<std::pair<std::string, NumberedCall>> expected;
  std::string script;
  std::vector<TableRow> rows = rows_up_to(HEADERS_VERSION);
  // These leave captures open, which would keep all later calls from the short cut.
  std::stable_partition(rows.begin(), rows.end(),
                        [](auto& row) { return !contains(row.symbol, "Capture"); });
  for (const TableRow& row : rows) {
    BOOST_TEST_REQUIRE(prototypes.contains(row.prototype_name()), row.prototype_name());
    if (row.base_name() != "cuGetProcAddress" && !row.base_name().ends_with("Current")) {
      const NumberedCall call(prototypes.at(row.prototype_name()));
      // The first call names the function, and only the second can take the short cut.
      for (int turn = 0; turn < 2; ++turn) {
        script += row.symbol + " " + std::to_string(row.since) + call.script_arguments() + "\n";
        expected.emplace_back(row.symbol, call);
      }
    }
  }
  for (const char* const route : {"linked", "dlsym", "proc-address"}) {
    const Timeline timeline = trace_of_script(route, script).timeline;
    BOOST_TEST_REQUIRE(timeline.calls.size() == expected.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const HostCall& seen = timeline.calls[index];
      const NumberedCall& made = expected[index].second;
      BOOST_TEST_INFO_SCOPE(route << " " << expected[index].first);
      BOOST_TEST(timeline.names[seen.api] == expected[index].first);
      BOOST_TEST((seen.kind == made.kind()));
      BOOST_TEST(seen.stream == made.stream());
      BOOST_TEST(seen.subject == made.subject());
      BOOST_TEST(seen.amount == made.amount());
      BOOST_TEST(seen.flags == made.flags());
    }
  }
}

BOOST_AUTO_TEST_CASE(every_function_that_takes_a_stream_is_watched_or_excused) {
  constexpr int first_with_wide_pointers = 3020;
  const Regex excused(
      // They ask or set something, and put nothing into the stream.
      "^cuStream(Get|Set|CopyAttributes|IsCapturing|UpdateCaptureDependencies)|"
      // They hand memory over, and leave no kernel or copy to time.
      "^cu(Graphics(Map|Unmap)Resources|StreamAttachMemAsync|MemMapArrayAsync|MemDiscardBatchAsync)"
      "$|"
      // They capture for a graphics queue, which runs the work itself.
      "CaptureToCig$");
  std::set<std::string> watched;
  for (const TableRow& row : rows_up_to(witness::newest_known_version)) {
    watched.insert({row.base_name(), row.prototype_name()});
  }
  for (const auto& [name, prototype] : read_driver_prototypes()) {
    const auto takes = [&parameters = prototype.parameters](const char* type) {
      return std::ranges::count(parameters, type, &Parameter::type) > 0;
    };
    const bool belongs = watched.contains(prototype.base_name) || takes("CUstream") ||
                         (takes("CUevent") && (takes("CUcontext") || takes("CUgreenCtx"))) ||
                         name.starts_with("cuLaunch") || name.starts_with("cuMemcpy") ||
                         name.starts_with("cuMemset");
    if (belongs && prototype.version >= first_with_wide_pointers) {
      BOOST_TEST((watched.contains(name) || excused.is_in(prototype.base_name)), name);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_of_three_functions_that_pass_for_one_gets_its_own_calls) {
  const std::string answers = "cuCtxCreate_v2 12050\ncuCtxCreate_v3 12050\ncuCtxCreate_v4 12050\n";
  BOOST_TEST(
      calls_to(trace_of_script("proc-address", answers + answers), "cuCtxCreate_v4").size() == 6);
}

BOOST_AUTO_TEST_CASE(
    a_form_from_a_later_cuda_version_is_left_alone_and_makes_the_trace_incomplete) {
  const ProcessTrace trace = trace_of_script("proc-address", "cuMemcpy2D_v2 99000 1\n");
  BOOST_TEST(trace.timeline.calls.empty());
  BOOST_TEST(contains(trace.notices.back().text, "cuMemcpy2D"));
  BOOST_TEST((trace.notices.back().code == format::NoticeCode::failed));
}

BOOST_AUTO_TEST_CASE(structures_are_read_as_the_toolkit_lays_them_out) {
  const std::uint64_t shape = format::launch_shape(24, 210);
  std::vector<std::uint64_t> expected{shape, shape, 15, 105, 165, 0};
  if constexpr (TOOLKIT_VERSION >= 13000) {
    expected.insert(expected.end(), {123, 1024});
  }
  std::vector<std::uint64_t> amounts;
  for (const HostCall& call : trace_of({subject("structure_caller")}).timeline.calls) {
    BOOST_TEST(call.stream == 0x50);
    BOOST_TEST(call.subject == (call.kind == CallKind::kernel_launch ? 0xF0 : 0));
    amounts.push_back(call.amount);
  }
  BOOST_TEST(amounts == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
