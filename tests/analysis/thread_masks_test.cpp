#include "analysis/measure/program.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/analysis/script/programs.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(thread_masks)

MaskUses masks_of(const Run& run, const ThreadRole& role = {"app", ""}) {
  return thread_masks_of(run, find_program(run, scripted_command)).roles.at(role);
}

MaskUse use_of(const MaskUses& uses, const char* cpus) {
  return uses.at(CpuSet::from_list(cpus));
}

BOOST_AUTO_TEST_CASE(a_passing_mask_has_its_time_its_length_and_its_setter) {
  const Script script = [](ScriptedProcess& process) {
    process.compute(10 * millisecond);
    process.set_affinity("3", "libtool.so");
    process.compute(millisecond);
    process.set_affinity(all_scripted_cpus, "libtool.so");
  };
  const MaskUses uses = masks_of(run_script(script, {.jitter = 0}));
  const MaskUse passing = use_of(uses, "3");
  BOOST_TEST(passing.first_at == 10'001 * microsecond);
  BOOST_TEST(passing.longest == 1'001 * microsecond);
  BOOST_TEST(passing.setter == "libtool.so");
  BOOST_TEST(!passing.kept_to_the_end);
  BOOST_TEST(use_of(uses, all_scripted_cpus).kept_to_the_end);
}

BOOST_AUTO_TEST_CASE(an_inherited_mask_is_traced_to_the_wrapper) {
  const Script script = [](ScriptedProcess& process) {
    process.start_thread("libpool.so", 64);
    process.start_thread("libpool.so", 64);
  };
  const MaskUse use =
      use_of(masks_of(run_script(script, {.pinned_to = "0"}), {"app", "libpool.so", 64}), "0");
  BOOST_TEST(use.setter == "taskset");
  BOOST_TEST(use.threads.size() == 2U);
}

BOOST_AUTO_TEST_CASE(the_mask_that_a_new_thread_drops_at_once_is_a_race) {
  const Script script = [](ScriptedProcess& process) {
    process.switch_to(process.start_thread("libpool.so"));
    process.set_affinity("2", "libpool.so");
  };
  const MaskUses uses = masks_of(run_script(script), {"app", "libpool.so"});
  BOOST_TEST(!use_of(uses, all_scripted_cpus).deliberate);
  BOOST_TEST(use_of(uses, "2").deliberate);
}

BOOST_AUTO_TEST_CASE(a_sampled_mask_that_no_call_explains_has_no_setter) {
  Run run = run_script(host_only());
  const Nanoseconds began = witness_trace(run).opened;
  const Nanoseconds ended = run.supervision.root_ended;
  const MaskSample later{began + 50 * millisecond, CpuSet::from_list("1")};
  const SampledThread thread{scripted_pid, "app", began, ended, 0, 3, {}, {later}};
  run.supervision.processes = {
      {scripted_pid, 1, began, ended, {{began, scripted_command}}, {thread}}};
  const MaskUse use = use_of(masks_of(run), "1");
  BOOST_TEST(use.first_at == 50 * millisecond);
  BOOST_TEST(use.setter.empty());
  const ThreadMasks masks = thread_masks_of(run, find_program(run, scripted_command));
  BOOST_TEST(masks.migrations.value_or(0) == 3);
  BOOST_TEST(!masks.involuntary_switches.has_value());
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
