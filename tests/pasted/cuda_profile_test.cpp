#include "analysis/read/logs/text.hpp"
#include "tests/pasted/readings.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(cuda_profile)

BOOST_AUTO_TEST_CASE(the_published_log_gives_durations_and_claims_no_more) {
  const ImportedTrace trace = read_pasted(historic("cuda-profile-9800gx2.log"));
  const Timeline& timeline = trace.processes.at(0).timeline;
  BOOST_TEST(trace.format == "cuda-profile");
  BOOST_TEST(trace.warnings.empty());
  BOOST_TEST(trace.remarks == (std::vector<std::string>{
                                  "94% of the loads from global memory are uncoalesced.",
                                  "The kernels' occupancy is 67%, averaged over their time."}));
  const Abilities& can = timeline.can_tell;
  BOOST_TEST((can.operations && can.host_calls && can.correlation));
  BOOST_TEST(!(can.operation_times || can.streams || can.memory_kinds || can.launch_shapes));
  BOOST_TEST_REQUIRE(timeline.operations.size() == 8U);
  BOOST_TEST(timeline.operations[0].duration() == 5'986'496);
  BOOST_TEST((timeline.operations[0].direction == CopyDirection::to_host));
  BOOST_TEST(!timeline.calls.at(0).has(format::call_synchronous));
  const Operation& kernel = timeline.operations[4];
  const HostCall& launch = timeline.calls.at(4);
  BOOST_TEST(timeline.names[kernel.name] == "_Z10init_arrayPiS_i");
  BOOST_TEST(kernel.duration() == 9'357'216);
  BOOST_TEST(launch.duration() == 33'343'000);
  BOOST_TEST(launch.correlation == kernel.correlation);
  BOOST_TEST((launch.kind == CallKind::kernel_launch));
}

BOOST_AUTO_TEST_CASE(extra_columns_give_times_streams_and_shapes) {
  const ImportedTrace trace = read_pasted(full_table);
  const Timeline& timeline = trace.processes.at(0).timeline;
  BOOST_TEST(trace.gpu == "Example GPU");
  BOOST_TEST(trace.tool_version == "2.0");
  const Abilities& can = timeline.can_tell;
  BOOST_TEST((can.operation_times && can.streams && can.launch_shapes));
  BOOST_TEST(timeline.operations.at(0).amount == 4096U);
  const Operation& kernel = timeline.operations.at(1);
  BOOST_TEST(kernel.start == 1000);
  BOOST_TEST(kernel.end == 11'000);
  BOOST_TEST(kernel.stream == 3U);
  BOOST_TEST(kernel.device == 1);
  BOOST_TEST(kernel.amount == format::launch_shape(40, 128));
  BOOST_TEST(kernel.registers_per_thread == 16);
  BOOST_TEST(kernel.shared_memory_kib == 2);
}

BOOST_AUTO_TEST_CASE(only_the_profilers_own_names_are_copies_and_memsets) {
  std::string kinds;
  for (const char* name : {"memcopy", "memcpyHtoA", "memcpyDtoD_aligned", "memset8", "memcpy_rows",
                           "memset_all", "vector_sum"}) {
    const Timeline timeline = timeline_in(fmt::format("method=[ {} ] gputime=[ 1.0 ]\n", name));
    kinds += " kcs"[static_cast<int>(timeline.operations.at(0).kind)];
    BOOST_TEST(!timeline.can_tell.host_calls);
  }
  BOOST_TEST(kinds == "cccskkk");
  BOOST_TEST(timeline_in(plain_table).calls.at(0).has(format::call_synchronous));
}

BOOST_AUTO_TEST_CASE(a_table_without_its_header_has_the_usual_columns) {
  BOOST_TEST(reading_of(profile_heading + plain_rows) == reading_of(plain_table));
  BOOST_TEST(timeline_in(plain_rows).operations.size() == 4U);
}

BOOST_AUTO_TEST_CASE(unnamed_extra_columns_are_not_guessed) {
  const ImportedTrace trace = read_pasted(full_table.substr(full_table.find("124b")));
  const Timeline& timeline = trace.processes.at(0).timeline;
  BOOST_TEST(warns(trace, "no line that names its columns"));
  BOOST_TEST(trace.remarks.empty());
  BOOST_TEST(!timeline.can_tell.streams);
  BOOST_TEST(timeline.operations.at(1).start == 1000);
  BOOST_TEST(!timeline_in("124b9e484b6f0000,memcpyHtoD,5.000,3.000\n").can_tell.operation_times);
}

BOOST_AUTO_TEST_CASE(a_timestamp_that_a_spreadsheet_rounded_costs_all_timestamps) {
  const ImportedTrace trace =
      read_pasted(replaced(full_table, "124b9e484b6f03e8,124b9e484b6f2af8", "1.24E+15,1.24E+15"));
  BOOST_TEST(warns(trace, "line 7: the GPU timestamp"));
  BOOST_TEST(!trace.processes.at(0).timeline.can_tell.operation_times);
}

BOOST_AUTO_TEST_CASE(a_damaged_record_is_left_out_and_its_line_named) {
  for (const std::string& text :
       {replaced(plain_table, "1008.250", "#VALUE!"),
        replaced(plain_table, "_Z1kPf,1008.250", "scale,n/a"),
        profile_heading + "\n\nmethod=[ a ] gputime=[ -1.0 ] cputime=[ 1.0 ]\n"
                          "method=[ b ] gputime=[ 1.0 ] cputime=[ 1.0 ]\n"}) {
    const ImportedTrace trace = read_pasted(text);
    BOOST_TEST(trace.is_incomplete);
    BOOST_TEST(warns(trace, "line 7: the record is damaged"));
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_that_was_renamed_is_still_a_row) {
  const Timeline timeline = timeline_in(replaced(plain_table, "_Z1kPf", "étape 1"));
  BOOST_TEST(timeline.names[timeline.operations.at(1).name] == "étape 1");
}

BOOST_AUTO_TEST_CASE(a_log_cut_anywhere_gives_only_whole_records) {
  for (const std::string& text : {historic("cuda-profile-9800gx2.log"), plain_table}) {
    const Timeline whole = timeline_in(text);
    const std::size_t first_end = text.find('\n', text.find("memcpy")) + 1;
    for (std::size_t size = first_end; size < text.size(); ++size) {
      BOOST_TEST_CONTEXT(text.substr(0, size)) {
        const ImportedTrace trace = read_pasted(text.substr(0, size));
        const Timeline& part = trace.processes.at(0).timeline;
        const auto ended = static_cast<std::size_t>(
            1 + std::count(text.data() + first_end, text.data() + size, '\n'));
        BOOST_TEST_REQUIRE(part.calls.size() >= ended);
        for (std::size_t index = 0; index < part.calls.size(); ++index) {
          BOOST_TEST_REQUIRE(part.operations[index].end == whole.operations[index].end);
          BOOST_TEST_REQUIRE(part.calls[index].end == whole.calls[index].end);
        }
        const bool lost_a_record = text[size - 1] != '\n' && part.calls.size() == ended;
        BOOST_TEST_REQUIRE(warns(trace, "cut off") == lost_a_record);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(an_excerpt_may_begin_inside_a_record) {
  const ImportedTrace trace = read_pasted(historic("cuda-profile-9800gx2.log").substr(12));
  BOOST_TEST(trace.processes.at(0).timeline.operations.size() == 7U);
  BOOST_TEST(warns(trace, "line 1"));
}

BOOST_AUTO_TEST_CASE(ambiguous_forms_are_refused_with_their_cause) {
  const std::string header = "method;gputime;cputime\n";
  BOOST_TEST(refuses(replaced(plain_table, ".", ","), "line 6: commas seem to be both"));
  BOOST_TEST(refuses(replaced(full_table, ".", ","), "commas seem to be both"));
  BOOST_TEST(refuses(replaced(plain_rows, ".", ","), "line 1: commas seem to be both"));
  BOOST_TEST(refuses(header + "k;5.986.496;3.000\n", "thousands separator"));
  BOOST_TEST(refuses(header + "k;5,5;3\nk;6;33.343\n", "line 3 has a decimal point and line 2"));
  BOOST_TEST(
      refuses("method,cputime,occupancy,streamid\n_Z1kPf,6.000,0.500,1\n", "no column 'gputime'"));
  BOOST_TEST(refuses(plain_table + full_table, "line 10: a second log begins"));
}

BOOST_AUTO_TEST_CASE(the_occupancy_shows_a_thousands_separator_up) {
  BOOST_TEST(refuses("method,gputime,cputime,occupancy\n_Z1kPf,\"2,238\",6,0.5\n", "ambiguous"));
  BOOST_TEST(refuses("method;gputime;cputime;occupancy\nmemcpyHtoD;1.202;1.311\n_Z1kPf;238;6;0,5\n",
                     "ambiguous"));
}

BOOST_AUTO_TEST_CASE(words_and_numbers_after_a_table_are_no_kernels) {
  const std::string spaced = "method gputime cputime occupancy\n_Z1kPf 238.5 6.0 0.5\n";
  BOOST_TEST(reading_of(spaced + "\nUbuntu 12.04 64 bit, CUDA 5.0\nGTX 280 2 cards\n") ==
             reading_of(spaced));
  const ImportedTrace trace = read_pasted(plain_table + "$ ./program\nresult,3.5,4.5\n");
  BOOST_TEST(trace.processes.at(0).timeline.operations.size() == 4U);
  BOOST_TEST(warns(trace, "line 11"));
}

BOOST_AUTO_TEST_CASE(copies_without_a_direction_may_lack_a_cputime) {
  const ImportedTrace trace = read_pasted(
      "method=[ memcopy ] gputime=[ 427.200 ]\n"
      "method=[ _Z1kPf ] gputime=[ 800.250 ] cputime=[ 860.000 ]\n");
  BOOST_TEST(trace.processes.at(0).timeline.operations.size() == 2U);
  BOOST_TEST(trace.warnings.empty());
}

BOOST_AUTO_TEST_CASE(a_log_without_work_says_so) {
  BOOST_TEST(refuses(profile_heading, "lists no kernel and no copy"));
  BOOST_TEST(refuses("method=[ k ] gputime=[ 1.", "line 1 is damaged or cut off"));
}

BOOST_AUTO_TEST_CASE(other_text_is_not_claimed) {
  for (const char* text :
       {"", "hello\n", "name,height,weight\nann,1.70,60.5\nbob,1,8;2\ncy,\"1,6\",3\n",
        "method=[ GET ] status=[ 200 ]\n", "The method and its gputime are below.\n",
        "kernel: 5.15\n", R"({"name": "memcpyHtoD", "dur": 5})"}) {
    BOOST_CHECK_THROW(read_pasted(text), NotATrace);
  }
}

BOOST_AUTO_TEST_CASE(limits_are_stated_when_passed) {
  const std::string long_line(longest_pasted_line + 1, 'x');
  BOOST_TEST(refuses(plain_table + long_line, "line 10: longer than the limit of 1 MiB"));
  BOOST_TEST(refuses(long_line, "is a text file, but no trace"));
  BOOST_TEST(refuses(std::string(largest_pasted_text + 1, ' '), "limit of 256 MiB"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
