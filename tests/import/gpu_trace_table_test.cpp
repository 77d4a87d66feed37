// The GPU traces that nsys and nvprof print, and other tools' output that is no timeline.
#include "tests/import/importing.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(gpu_trace_tables, Importing)

BOOST_AUTO_TEST_CASE(every_form_gives_the_same_work) {
  for (
      const char* table : {
          R"table(Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Bytes (MB),SrcMemKd,Device,Strm,Name
1000000,4500,,,,,,,2.000,Pageable,K20c (0),7,[CUDA memcpy Host-to-Device]
1600000,500000,20,10,1,32,8,1,,,K20c (0),13,"sum(int*, int)"
)table",
          R"table( Start (ns)  Duration (ns)  GrdX  GrdY  GrdZ  BlkX  BlkY  BlkZ  Bytes (MB)  SrcMemKd   Device   Strm       Name
 ----------  -------------  ----  ----  ----  ----  ----  ----  ----------  --------  --------  ----  ------------------
  1,000,000          4,500                                           2.000  Pageable  K20c (0)     7  [CUDA memcpy HtoD]
  1,600,000        500,000    20    10     1    32     8     1                        K20c (0)    13  sum(int*, int)
)table",
          R"table(==1== Profiling result:
"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y","Block Z","Size","SrcMemType","Device","Stream","Name"
ms,us,,,,,,,MB,,,,
1.000000,4.5,,,,,,,2.0,"Pageable","K20c (0)","7","[CUDA memcpy HtoD]"
1.600000,500.0,20,10,1,32,8,1,,,"K20c (0)","13","sum(int*, int)"
)table",
          R"table(==1== Profiling result:
   Start  Duration   Grid Size  Block Size  Regs*      Size  SrcMemType    Device  Context  Stream  Name
1.0000ms  4.5000us           -           -      -  2.0000MB    Pageable  K20c (0)        1       7  [CUDA memcpy HtoD]
1.6000ms  500.00us   (20 10 1)    (32 8 1)     29         -           -  K20c (0)        1      13  sum(int*, int) [112]

Regs: Number of registers used per CUDA thread.
)table"}) {
    BOOST_TEST_INFO_SCOPE(table);
    const ImportedTrace trace = saved(table);
    BOOST_TEST(trace.gpu == "K20c");
    BOOST_TEST(trace.warnings.empty());
    const Timeline timeline = only_timeline(trace);
    BOOST_TEST_REQUIRE(timeline.operations.size() == 2U);
    const Operation& copy = timeline.operations[0];
    BOOST_TEST(
        (copy.direction == CopyDirection::to_device && copy.pageable && copy.duration() == 4500));
    const Operation& kernel = timeline.operations[1];
    BOOST_TEST(timeline.names[kernel.name] == "sum(int*, int)");
    BOOST_TEST(kernel.start == 1'600'000);
    BOOST_TEST(kernel.duration() == 500'000);
    BOOST_TEST(kernel.amount == format::launch_shape(200, 256));
    BOOST_TEST(kernel.stream == 13U);
  }
}

BOOST_AUTO_TEST_CASE(rounded_starts_make_no_overlap_and_a_cut_row_is_told) {
  const ImportedTrace trace = saved(
      "Start  Duration  Stream  Name\n1.00000s  24.000us  7  a\n1.00002s  10.000us  8  b\n1.0000");
  BOOST_TEST(warns(trace, "1 left out"));
  const Timeline timeline = only_timeline(trace);
  BOOST_TEST(timeline.operations.at(1).start == timeline.operations.at(0).end);
}

BOOST_AUTO_TEST_CASE(a_table_from_a_spreadsheet_reads_the_same_and_a_bad_cell_is_told) {
  const ImportedTrace trace =
      saved("NAME;Strm;duration (ns);Start (ns)\ra;7;500.000;1.000\rb;7;500.000;#VALUE!\r");
  BOOST_TEST(warns(trace, "1 left out"));
  BOOST_TEST(only_timeline(trace).operations.at(0).end == 501'000);
}

BOOST_AUTO_TEST_CASE(what_has_no_timeline_for_us_is_refused_by_name) {
  BOOST_TEST(refuses("Time (%),Total Time (ns),Instances,Name\n85.0,240,13,a\n",
                     "--report cuda_gpu_trace"));
  BOOST_TEST(refuses("Type  Time(%)  Time  Calls  Name\nGPU activities:  99%  1ms  2  a\n",
                     "--print-gpu-trace"));
  BOOST_TEST(refuses(std::string("\n\x9f\x01\x08\x00\x12\x0d/device:GPU:0", 20), "xplane.pb"));
  BOOST_TEST(
      refuses(R"({"traceEvents": [{"ph": "M", "args": {"name": "/job:localhost/device:GPU:0"}}]})",
              "TensorFlow"));
  BOOST_TEST(refuses("Index,KernelName,BeginNs,EndNs\n0,a,1,2\n", "rocprof"));
  BOOST_TEST(refuses(R"([{"children": [], "frame": {"name": "ROOT"}, "metrics": {}}])", "Proton"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
