// The arithmetic behind a cause's cost, against values worked out on paper.
#include <boost/test/unit_test.hpp>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/replay/dependency_graph.hpp"
#include "analysis/replay/price.hpp"
#include "tests/analysis/script/cause_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(pricing)

/// 100 multiprocessors, each with 64 warps, 32 blocks, 64 Ki registers and 200 KiB.
std::optional<KernelSize> size_for(std::uint32_t blocks, std::uint32_t threads,
                                   std::uint16_t registers = 16, std::uint16_t shared_kib = 0) {
  Timeline timeline;
  timeline.devices = {{0, "", 100, 64, 32, 65536, 200 * 1024, 2}};
  return size_of({.amount = format::launch_shape(blocks, threads),
                  .registers_per_thread = registers,
                  .shared_memory_kib = shared_kib},
                 timeline);
}

/// What the program's only burst saves if each launch is spared this much of the gap before it.
double saved_ms(const Script& program, Nanoseconds from_gap, Room room = Room::limited) {
  Run run = run_script(program, {.recorded = true, .jitter = 0});
  const Trace trace = link_by_order(witness_trace(run).timeline, recorder_trace(run).timeline);
  const std::vector<Burst> bursts = find_bursts(trace);
  BOOST_TEST_REQUIRE(bursts.size() == 1U);
  const Places places(trace);
  const auto saving_for = [from_gap](const Node& node) {
    return Saving{.from_gap = node.work && node.previous_on_thread ? from_gap : 0};
  };
  const auto cost = price_each(DependencyGraph(bursts.front(), trace, places), saving_for, room);
  return cost.value_or(Cost{}).ns / millisecond;
}

Script two_kernels_1ms_apart(const Kernel& kernel, Stream second_stream) {
  return [=](ScriptedProcess& process) {
    process.create_stream(2, StreamKind::blocking);
    process.launch(1, kernel);
    process.compute(1 * millisecond);
    process.launch(second_stream, kernel);
    process.wait_for_all();
  };
}

BOOST_AUTO_TEST_CASE(demands_add_up_to_at_most_the_whole) {
  const LoadProfile load({{10, 30, 0.5}, {20, 40, 0.75}, {60, 70}});
  BOOST_TEST(load.used_between(0, 10) == 0);
  BOOST_TEST(load.used_between(15, 25) == 2.5 + 5);
  BOOST_TEST(load.used_between(30, 40) == 7.5);
  BOOST_TEST(load.used_between(40, 60) == 0);
  BOOST_TEST(load.used_between(0, 1000) == 5 + 10 + 7.5 + 10);
  BOOST_TEST(LoadProfile().used_between(0, 1000) == 0);
}

BOOST_AUTO_TEST_CASE(the_scarcest_resource_sets_a_kernels_room) {
  const auto room = [](std::uint32_t blocks, std::uint32_t threads, std::uint16_t registers = 16,
                       std::uint16_t shared_kib = 0) {
    return size_for(blocks, threads, registers, shared_kib).value_or(KernelSize{}).room;
  };
  BOOST_TEST(room(100, 256) == 1.0 / 8);           // warps
  BOOST_TEST(room(100, 225) == 1.0 / 8);           // a partial warp counts whole
  BOOST_TEST(room(100, 32) == 1.0 / 32);           // blocks
  BOOST_TEST(room(100, 256, 57) == 1.0 / 4);       // registers, given out by eights
  BOOST_TEST(room(100, 256, 16, 100) == 1.0 / 2);  // shared memory
  BOOST_TEST(room(5000, 256) == 1);
}

BOOST_AUTO_TEST_CASE(reach_needs_four_warps_on_every_multiprocessor) {
  const auto reach = [](auto... shape) { return size_for(shape...).value_or(KernelSize{}).reach; };
  BOOST_TEST(reach(100, 128) == 1);
  BOOST_TEST(reach(400, 32) == 1);
  BOOST_TEST(reach(100, 32) == 0.25);
  BOOST_TEST(reach(25, 1024) == 0.25);
}

BOOST_AUTO_TEST_CASE(size_is_unknown_without_a_shape_or_a_device) {
  BOOST_TEST(!size_for(0, 0).has_value());
  BOOST_TEST(!size_of({.amount = format::launch_shape(1, 32)}, Timeline{}).has_value());
}

BOOST_AUTO_TEST_CASE(a_replay_saves_only_what_its_relief_brings_forward) {
  const Script two_streams = two_kernels_1ms_apart(roomy(), 2);
  BOOST_TEST(saved_ms(two_streams, 0) == 0);
  BOOST_TEST(saved_ms(two_streams, 250 * microsecond) == 0.25);
  BOOST_TEST(saved_ms(two_kernels_1ms_apart(roomy(), 1), 250 * microsecond) == 0);
}

BOOST_AUTO_TEST_CASE(a_replay_packs_no_more_into_the_gpu_than_fits) {
  const Script program = two_kernels_1ms_apart(filling(500 * microsecond), 2);
  BOOST_CHECK_CLOSE(saved_ms(program, 1 * millisecond), 0.5, 3);
  BOOST_CHECK_CLOSE(saved_ms(program, 1 * millisecond, Room::unlimited), 1.0, 3);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
