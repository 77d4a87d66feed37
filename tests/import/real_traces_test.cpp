// Real files from 2021 to 2026, against totals from an independent script.
#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "analysis/measure/bursts.hpp"
#include "tests/import/importing.hpp"

namespace cuperturb::testing {
namespace {

std::filesystem::path shared_data() {
  const char* folder = std::getenv("CUPERTURB_SHARED_DATA");
  return folder != nullptr ? folder : SOURCE_FOLDER "/../shared/data";
}

boost::test_tools::assertion_result has_shared_data(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result found(std::filesystem::exists(shared_data() / "public"));
  found.message() << "other people's traces are not in " << shared_data();
  return found;
}

/// Checks the rows of the folder's expected.csv that begin so, and returns their number.
int check_totals(const std::filesystem::path& folder, const std::string& beginning) {
  std::istringstream rows(read_file(folder / "expected.csv"));
  int checked = 0;
  for (std::string row; rows >> row;) {
    if (!row.starts_with(beginning)) {
      continue;
    }
    const std::string file = row.substr(0, row.find(','));
    const ImportedTrace trace = import_trace(folder / file);
    std::vector<const Timeline*> timelines;
    timelines.reserve(trace.processes.size());
    for (const ImportedProcess& process : trace.processes) {
      timelines.push_back(&process.timeline);
    }
    const TimelineSummary sum = summarize(timelines);
    std::string found = file;
    for (const auto& figure :
         {sum.kernels, sum.copies, sum.devices, sum.streams, sum.kernel_time_ns, sum.kernel_busy_ns,
          sum.peak_concurrent_kernels, sum.copy_compute_overlap_ns}) {
      found += fmt::format(",{}", figure.value_or(-1));
    }
    BOOST_TEST(found == row);
    BOOST_TEST(trace.warnings.empty());
    ++checked;
  }
  return checked;
}

std::string device_text(const Timeline& timeline) {
  const Device& device = timeline.devices.at(0);
  return fmt::format("{} {}: {} x ({} warps, {} registers, {} bytes)", device.id, device.name,
                     device.multiprocessors, device.warps_per_multiprocessor,
                     device.registers_per_multiprocessor, device.shared_bytes_per_multiprocessor);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(real_traces)

BOOST_AUTO_TEST_CASE(our_own_have_the_expected_totals) {
  BOOST_TEST(check_totals(SOURCE_FOLDER "/tests/data/traces", "own/") == 7);
}

BOOST_AUTO_TEST_CASE(those_of_other_people_have_too,
                     *boost::unit_test::precondition(has_shared_data)) {
  BOOST_TEST(check_totals(shared_data(), "public/") == 6);
}

BOOST_AUTO_TEST_CASE(both_tools_describe_the_same_gpu_alike) {
  const ImportedTrace exported = import_trace(own_trace("nsys-own-causes.sqlite"));
  BOOST_TEST(exported.tool_version == "2025.3.2.0");
  BOOST_TEST(exported.driver == "580.178.04");
  const Timeline timeline = only_timeline(exported);
  const std::string h200 = "0 NVIDIA H200: 132 x (64 warps, 65536 registers, 233472 bytes)";
  BOOST_TEST(device_text(timeline) == h200);
  BOOST_TEST(device_text(only_timeline(import_trace(own_trace("kineto-resnet18.json.gz")))) ==
             h200);

  BOOST_TEST((timeline.stream_kinds.at(7) == StreamKind::legacy_default));
  BOOST_TEST((timeline.stream_kinds.at(48) == StreamKind::blocking));
  BOOST_TEST((timeline.stream_kinds.at(44) == StreamKind::non_blocking));
  const auto is_placed_event = [](const HostCall& call) {
    return call.kind == CallKind::event_record && call.stream != 0 && call.subject != 0;
  };
  BOOST_TEST(std::count_if(timeline.calls.begin(), timeline.calls.end(), is_placed_event) == 24);
}

BOOST_AUTO_TEST_CASE(older_versions_spell_things_otherwise,
                     *boost::unit_test::precondition(has_shared_data)) {
  const ImportedTrace of_2022 = import_trace(shared_data() / "public/pipit-saxpy-mpi-2022.sqlite");
  BOOST_TEST(of_2022.tool_version == "2022.2.1.31");
  BOOST_TEST(of_2022.driver == "525.105.17");
  const Timeline timeline = only_timeline(of_2022);
  BOOST_TEST((timeline.stream_kinds.at(7) == StreamKind::legacy_default));
  const auto is_launch = [](const HostCall& call) { return call.kind == CallKind::kernel_launch; };
  BOOST_TEST(std::count_if(timeline.calls.begin(), timeline.calls.end(), is_launch) == 5);

  BOOST_TEST(device_text(only_timeline(import_trace(shared_data() / "public/kineto-2021.json"))) ==
             "0 Tesla V100-DGXS-32GB: 80 x (64 warps, 65536 registers, 98304 bytes)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
