#include "analysis/read/native/native_trace.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <random>

#include "analysis/measure/program.hpp"
#include "analysis/model/sample.hpp"
#include "analysis/report/phrases.hpp"
#include "tests/analysis/refusal.hpp"
#include "tests/analysis/trace_bytes.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(native_trace)

using namespace std::string_view_literals;

format::CallRecord launch_at(std::uint64_t ticks) {
  return {{}, 3, CallKind::kernel_launch, 0, ticks, ticks + 20, 0x50, 0xF0, 256};
}

/// Two threads with five launches each.
struct SampleFile {
  SampleFile() {
    bytes.begin_chunk(7);
    bytes.add(format::ProcessRecord{{}, 0, 2, 0}, "/bin/app\0app\0a\nb\0"sv);
    bytes.add(format::ThreadRecord{{}, 0, 1000, 0, 1, 0}, "\x0F");
    bytes.add(format::NameRecord{{}, format::NameSpace::api, 3, 1000}, "cuLaunchKernel");
    bytes.add(format::NameRecord{{}, format::NameSpace::kernel, 0xF0, 1000}, "spin");
    for (std::uint64_t call = 0; call < 10; ++call) {
      if (call == 5) {
        bytes.begin_chunk(8);
      }
      call_ends.push_back(bytes.add(launch_at(2000 + 200 * (call % 5) + 100 * (call / 5))));
    }
  }

  [[nodiscard]] ProcessTrace parse() const { return parse_native_trace(bytes.file(), "sample"); }

  TraceBytes bytes;
  std::vector<std::size_t> call_ends;
};

bool warns_of(const ProcessTrace& trace, const std::string& words) {
  return contains(boost::join(texts_of(trace_warnings(trace)), "\n"), words);
}

auto parsing(const std::string& bytes) {
  return [bytes] { parse_native_trace(bytes, "sample"); };
}

BOOST_FIXTURE_TEST_CASE(a_whole_trace_reads_in_time_order_on_the_monotonic_clock, SampleFile) {
  const ProcessTrace trace = parse();
  BOOST_TEST(trace_warnings(trace).empty());
  BOOST_TEST(trace.executable == "/bin/app");
  BOOST_TEST(trace.arguments == (std::vector<std::string>{"app", "a\nb"}));
  BOOST_TEST(trace.threads.at(0).allowed.to_list() == "0-3");
  BOOST_TEST_REQUIRE(trace.timeline.calls.size() == 10U);
  const HostCall& call = trace.timeline.calls[1];
  BOOST_TEST(call.thread == 8U);
  BOOST_TEST(call.begin == 5550);
  BOOST_TEST(call.duration() == 10);
  BOOST_TEST(trace.timeline.names[call.api] == "cuLaunchKernel");
  BOOST_TEST(trace.timeline.names[call.kernel] == "spin");
}

BOOST_FIXTURE_TEST_CASE(a_reused_handle_takes_its_latest_name, SampleFile) {
  bytes.add(format::NameRecord{{}, format::NameSpace::kernel, 0xF0, 4000}, "other");
  bytes.add(launch_at(4100));
  const Timeline timeline = parse().timeline;
  BOOST_TEST(timeline.names[timeline.calls.at(9).kernel] == "spin");
  BOOST_TEST(timeline.names[timeline.calls.at(10).kernel] == "other");
}

BOOST_FIXTURE_TEST_CASE(a_later_minor_version_may_add_kinds_and_fields, SampleFile) {
  bytes.header.minor = format::minor_version + 1;
  bytes.add(launch_at(4000), "its tail", format::RecordKind{999});
  bytes.add(launch_at(5000), "a field added later");
  const ProcessTrace trace = parse();
  BOOST_TEST(trace.timeline.calls.size() == 11U);
  BOOST_TEST(!has_gaps(trace));
  BOOST_TEST(warns_of(trace, "1 record of a kind that this version skips"));
}

BOOST_FIXTURE_TEST_CASE(a_later_major_version_is_refused_naming_both, SampleFile) {
  bytes.header.major = 2;
  bytes.header.minor = 3;
  BOOST_TEST(is_refused(parsing(bytes.file()), "format 2.3, and this cuperturb reads format 1"));
}

BOOST_FIXTURE_TEST_CASE(a_killed_process_leaves_its_calls_and_the_open_one, SampleFile) {
  bytes.header.closed = {};
  format::CallRecord open = launch_at(4000);
  open.end = 0;
  bytes.add(open);
  const ProcessTrace trace = parse();
  BOOST_TEST(warns_of(trace, "cut short"));
  BOOST_TEST(!has_gaps(trace));
  BOOST_TEST(!trace.timeline.calls.at(10).returned);
  bytes.header.source = format::Source::recorder;
  BOOST_TEST(has_gaps(parse()));
}

BOOST_FIXTURE_TEST_CASE(lost_records_are_reported, SampleFile) {
  bytes.header.lost_records = 42;
  BOOST_TEST(has_gaps(parse()));
  BOOST_TEST(warns_of(parse(), "lost 42 records"));
}

BOOST_FIXTURE_TEST_CASE(a_cut_at_any_offset_keeps_what_is_whole_and_says_so, SampleFile) {
  const std::string file = bytes.file();
  for (std::size_t size = 0; size < file.size(); ++size) {
    BOOST_TEST_INFO_SCOPE("cut at " << size);
    if (size < sizeof(format::FileHeader)) {
      BOOST_TEST_REQUIRE(is_refused(parsing(file.substr(0, size)),
                                    size == 0 ? "empty" : "ends inside its header"));
      continue;
    }
    const ProcessTrace trace = parse_native_trace({file.data(), size}, "sample");
    const auto whole =
        std::upper_bound(call_ends.begin(), call_ends.end(), size) - call_ends.begin();
    BOOST_TEST_REQUIRE(std::ssize(trace.timeline.calls) == whole);
    BOOST_TEST_REQUIRE(warns_of(trace, "truncated"));
  }
}

BOOST_FIXTURE_TEST_CASE(a_ruined_chunk_leaves_the_next_one_readable, SampleFile) {
  const ProcessTrace trace =
      parse_native_trace(bytes.file().replace(format::chunk_alignment, 4, "junk"), "sample");
  BOOST_TEST(trace.damaged);
  BOOST_TEST(trace.timeline.calls.size() == 5U);
}

BOOST_FIXTURE_TEST_CASE(a_trace_saved_as_text_is_marked_or_refused, SampleFile) {
  const std::string file = bytes.file();
  BOOST_TEST(parse_native_trace(boost::replace_all_copy(file, "\n", "\r\n"), "sample").damaged);
  BOOST_TEST(is_refused(parsing("\xEF\xBB\xBF" + file), "sample is not a cuperturb trace"));
  BOOST_TEST(is_refused(parsing("{\"traceEvents\": []}"), "sample is not a cuperturb trace"));
}

BOOST_FIXTURE_TEST_CASE(garbled_records_give_a_trace_that_can_be_digested, SampleFile) {
  std::mt19937 random(1);
  int marked = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    std::string file = bytes.file();
    for (int flip = 0; flip < 4; ++flip) {
      const std::size_t first = flip == 0 ? offsetof(format::FileHeader, source) : 0;
      const std::size_t within = random() % (flip == 0 ? sizeof(format::FileHeader) - first : 400);
      file[(random() % 2 + 1) * (flip == 0 ? 0 : format::chunk_alignment) + first + within] =
          static_cast<char>(random());
    }
    const Run run{{}, {parse_native_trace(file, "sample")}, {}};
    const auto& calls = run.traces.front().timeline.calls;
    BOOST_TEST_REQUIRE(std::all_of(calls.begin(), calls.end(),
                                   [](const HostCall& call) { return call.duration() >= 0; }));
    BOOST_TEST_REQUIRE(measure_run(run, {"app"}).gpu.launches <= calls.size());
    marked += run.traces.front().damaged ? 1 : 0;
  }
  BOOST_TEST(marked > 0);
}

BOOST_AUTO_TEST_CASE(operations_without_times_are_counted_and_left_out) {
  TraceBytes bytes;
  bytes.header.source = format::Source::recorder;
  bytes.begin_chunk(7);
  bytes.add(format::NoticeRecord{{}, format::NoticeCode::attached, 1000}, "kernels");
  for (const auto& [start, end] : {std::pair(2000U, 3000U), {0U, 0U}, {3000U, 2000U}}) {
    bytes.add(
        format::OperationRecord{{}, OperationKind::kernel, {}, 0, 0, start, end, 1, 1, 1, 0, 0, 0});
  }
  const ProcessTrace trace = parse_native_trace(bytes.file(), "sample");
  BOOST_TEST(trace.timeline.can_tell.operation_times);
  BOOST_TEST_REQUIRE(trace.timeline.operations.size() == 1U);
  BOOST_TEST(trace.timeline.operations[0].duration() == 500);
  BOOST_TEST(warns_of(trace, "2 GPU operations without valid times"));
}

BOOST_FIXTURE_TEST_CASE(a_folder_names_what_it_cannot_read_and_ignores_strays, SampleFile) {
  const ScratchFolder folder;
  write_file(folder / "witness-7.cptrace", bytes.file());
  write_file(folder / "witness-8.cptrace", "");
  write_file(folder / "._witness-7.cptrace", "left by macOS");
  write_file(folder / "stdout", "text");
  const TraceFolder content = read_trace_folder(folder.path());
  BOOST_TEST(content.traces.size() == 1U);
  BOOST_TEST_REQUIRE(content.unreadable.size() == 1U);
  BOOST_TEST(content.unreadable[0].ends_with("witness-8.cptrace is empty"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
