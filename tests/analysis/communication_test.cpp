// An NCCL kernel lasts until its slowest peer has arrived.
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(communication)

using enum FindingKind;

constexpr const char* all_reduce =
    "_Z40ncclDevKernel_AllReduce_Sum_f32_RING_LL24ncclDevKernelArgsStorageILm4096EE";

Script training(Nanoseconds reducing, Nanoseconds beside_it) {
  return in_steps([=](ScriptedProcess& process) {
    process.launch(2, {all_reduce, reducing, 8});
    process.record_event(0, 2);
    process.launch(1, {"backward", beside_it, 264});
    process.make_stream_wait(1, 0);
    process.launch(1, {"update", 1 * millisecond, 264});
  });
}

BOOST_AUTO_TEST_CASE(its_kernels_are_known_by_name) {
  BOOST_TEST(is_communication(all_reduce));
  BOOST_TEST(is_communication("ncclKernel_AllGather_RING_LL_Sum_int8_t(ncclWorkElem)"));
  BOOST_TEST(!is_communication("_Z14copy_to_nccl_bufPf"));
  BOOST_TEST(!is_communication("_Z"));
}

BOOST_AUTO_TEST_CASE(the_report_says_how_much_of_it_is_hidden) {
  const Report report =
      ScriptedExperiment{training(4 * millisecond, 3 * millisecond), traced()}.report();
  const Evidence hidden =
      report.experiment.value_or(ExperimentSummary{}).profilers.at(0).measurements.back();
  BOOST_TEST(hidden.metric == "communication hidden");
  BOOST_CHECK_CLOSE(hidden.baseline.value_or(0), 0.75, 2);
  BOOST_CHECK_CLOSE(hidden.profiled.value_or(0), 0.75, 2);
}

BOOST_AUTO_TEST_CASE(waiting_for_a_slow_peer_is_only_a_slowdown) {
  for (const Conditions& profiled : {Conditions{}, traced()}) {
    for (const Nanoseconds beside_it : {3 * millisecond, 10 * microsecond}) {
      const Report report =
          ScriptedExperiment{.program = training(4 * millisecond, beside_it),
                             .profiled = profiled,
                             .profiled_program = training(9 * millisecond, beside_it)}
              .report();
      BOOST_TEST(is_found(report, slowdown));
      BOOST_TEST(is_not_found(report, serialization));
      BOOST_TEST(is_not_found(report, kernel_time));
      BOOST_TEST(report.causes.empty());
    }
  }
}

BOOST_AUTO_TEST_CASE(communication_that_no_longer_overlaps_is_serialization) {
  BOOST_TEST(is_found(ScriptedExperiment{training(4 * millisecond, 3 * millisecond),
                                         traced({.kernels_take_turns = true})}
                          .report(),
                      serialization));
}

BOOST_AUTO_TEST_CASE(other_libraries_communicate_too) {
  for (const char* name : {"void deep_ep::internode::dispatch<false, 8>(int4*)",
                           "multimem_all_reduce_kernel", "nvshmemi_proxy_quiet_entrypoint()",
                           "rccl_main_kernel", "_ZN4vllm26cross_device_reduce_1stageEv"}) {
    BOOST_TEST(is_communication(name), name);
  }
  for (const char* name :
       {"small_reduce", "gemm<ncclHalf>", "deep_ep::layout::get_dispatch_layout"}) {
    BOOST_TEST(!is_communication(name), name);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
