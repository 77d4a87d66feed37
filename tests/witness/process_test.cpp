// The witness as a guest in any program: its manners, its trace file and CPU masks.
#include <sched.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <set>
#include <sstream>

#include <sys/wait.h>
#include "analysis/read/file_content.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "cuperturb/environment.hpp"
#include "tests/witness/witnessed_run.hpp"

namespace cuperturb::testing {
namespace {

constexpr std::size_t changes_made = 20000;

std::vector<std::string> plain(const std::string& scenario) {
  return {subject("plain_subject"), scenario};
}

CpuSet own_cpus() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  return CpuSet::from_mask({reinterpret_cast<const char*>(&mask), sizeof mask});
}

std::string first_cpu() {
  return std::to_string(own_cpus().cpus().front());
}

/// The last word of each line of readelf's output that holds `wanted` and not `unwanted`.
std::set<std::string> elf_names(const std::string& option, const std::string& wanted,
                                const std::string& unwanted) {
  std::istringstream lines(run_command({READELF, "--wide", option, WITNESS_LIBRARY}).out);
  std::set<std::string> names;
  for (std::string line; std::getline(lines, line);) {
    if (contains(line, wanted) && !contains(line, unwanted)) {
      names.insert(line.substr(line.rfind(' ') + 1));
    }
  }
  return names;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(manners)

BOOST_AUTO_TEST_CASE(exports_only_its_entry_points) {
  std::set<std::string> expected{"_Exit",
                                 "_exit",
                                 "cuperturb_are_cupti_records_taken",
                                 "cuperturb_at_sudden_exit",
                                 "cuperturb_await_launches",
                                 "dlsym",
                                 "getenv",
                                 "pthread_create",
                                 "pthread_setaffinity_np",
                                 "sched_setaffinity",
                                 "syscall",
                                 "wait",
                                 "wait3",
                                 "wait4",
                                 "waitid",
                                 "waitpid"};
#define CUPTI_FUNCTION(symbol, ...) expected.insert(#symbol);
#include "injection/witness/cupti_functions.def"
#define WATCH(symbol, ...) expected.insert(#symbol);
#include "injection/witness/entry_points.def"
  BOOST_TEST(elf_names("--dyn-syms", " DEFAULT ", " UND ") == expected,
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(needs_only_the_c_library) {
  const std::set<std::string> needed = elf_names("--dynamic", "(NEEDED)", "[ld-linux");
  BOOST_TEST(needed.contains("[libc.so.6]"));
  for (const std::string& name : needed) {
    BOOST_TEST((name == "[libc.so.6]" || name == "[libdl.so.2]" || name == "[libpthread.so.0]"),
               name);
  }
}

BOOST_AUTO_TEST_CASE(every_orderly_exit_closes_the_trace_and_keeps_its_status) {
  for (const char* const way : {"exit", "_exit", "_Exit", "quick_exit"}) {
    BOOST_TEST_CONTEXT(way) {
      const WitnessedRun run = run_witnessed(plain(way));
      BOOST_TEST(run.result.status == 7);
      BOOST_TEST(run.result.out + run.result.err == "");
      BOOST_TEST(!run.traces.at(0).cut_short());
    }
  }
}

BOOST_AUTO_TEST_CASE(every_way_to_wait_notes_how_the_child_ended) {
  const ScratchFolder traces;
  const WitnessedRun run =
      run_witnessed(plain("wait-in-every-way"), {{environment::trace_dir, traces.path()}});
  BOOST_TEST(run.result.status == 0, run.result.err);
  std::istringstream lines(read_file(traces / format::exits_file_name));
  std::vector<int> statuses;
  for (std::string line; std::getline(lines, line);) {
    statuses.push_back(std::stoi(line.substr(line.rfind(' '))));
  }
  BOOST_TEST(statuses == (std::vector{W_EXITCODE(1, 0), W_EXITCODE(2, 0), W_EXITCODE(3, 0),
                                      W_EXITCODE(4, 0), W_EXITCODE(0, SIGKILL)}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(symbols_resolve_as_they_do_without_it) {
  const std::string other = subject("libinterposer.so");
  for (const std::string& preload : {WITNESS_LIBRARY ":" + other, other + ":" WITNESS_LIBRARY}) {
    const WitnessedRun run = run_witnessed(plain("look-up-symbols"), {{"LD_PRELOAD", preload}});
    BOOST_TEST(run.result.out == "next is libc's\n");
    BOOST_TEST(run.result.err == "");
  }
}

BOOST_AUTO_TEST_CASE(an_unusable_trace_folder_is_harmless) {
  const ScratchFolder scratch;
  write_file(scratch / "file", "");
  for (const char* const scenario : {"pin-by-attribute", "fork-then-exec"}) {
    const WitnessedRun run =
        run_witnessed(plain(scenario), {{environment::trace_dir, scratch / "file/traces"}});
    BOOST_TEST(run.result.status == 0);
    BOOST_TEST(run.result.out + run.result.err == "");
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(trace_file)

BOOST_AUTO_TEST_CASE(each_process_image_has_its_own) {
  const WitnessedRun run = run_witnessed(plain("fork-then-exec"));
  BOOST_TEST_REQUIRE(run.traces.size() == 3);
  const ProcessTrace& parent = run.traces[0];
  const ProcessTrace& copy = run.traces[1];
  const ProcessTrace& executed = run.traces[2];

  BOOST_TEST(parent.executable == subject("plain_subject"));
  BOOST_TEST((!parent.forked && parent.affinity_changes.empty()));
  BOOST_TEST((copy.forked && copy.cut_short()));
  BOOST_TEST(copy.parent_pid == parent.pid);
  BOOST_TEST(copy.affinity_changes.size() == 1);
  BOOST_TEST((!executed.forked && !executed.cut_short()));
  BOOST_TEST(executed.pid == copy.pid);
  BOOST_TEST(
      executed.arguments == (std::vector<std::string>{"plain_subject", "nothing", "two words"}),
      boost::test_tools::per_element());
  BOOST_TEST(executed.threads.at(0).allowed.to_list() == first_cpu());
}

BOOST_AUTO_TEST_CASE(children_made_without_fork_leave_it_alone) {
  const WitnessedRun run = run_witnessed(plain("fork-unannounced-then-die"));
  BOOST_TEST(run.result.status == 128 + SIGKILL);
  BOOST_TEST_REQUIRE(run.traces.size() == 1);
  BOOST_TEST(run.traces[0].cut_short());
  BOOST_TEST(run.traces[0].affinity_changes.empty());
}

BOOST_AUTO_TEST_CASE(a_very_long_command_is_marked_as_cut) {
  BOOST_TEST(!trace_of(plain("nothing")).arguments_cut);
  BOOST_TEST(
      trace_of({subject("plain_subject"), "nothing", std::string(100000, 'x')}).arguments_cut);
}

BOOST_AUTO_TEST_CASE(it_survives_closed_descriptors_and_a_change_of_folder) {
  const ScratchFolder scratch;
  const CommandResult result =
      run_command({"env", "-C", scratch.path(), std::string("LD_PRELOAD=") + WITNESS_LIBRARY,
                   subject("plain_subject"), "lose-bearings"},
                  {{environment::trace_dir, ""}});
  BOOST_TEST(result.status == 0);
  const TraceFolder folder = read_trace_folder(scratch / environment::default_trace_dir);
  BOOST_TEST(folder.traces.at(0).affinity_changes.size() == changes_made);
}

BOOST_AUTO_TEST_CASE(records_that_find_no_room_are_counted) {
  const ProcessTrace trace = trace_of(plain("outgrow-file-limit"));
  BOOST_TEST(!trace.affinity_changes.empty());
  BOOST_TEST(trace.affinity_changes.size() < changes_made);
  // A few clock records are lost with them.
  BOOST_TEST(trace.affinity_changes.size() + trace.lost_records >= changes_made);
  BOOST_TEST(trace.affinity_changes.size() + trace.lost_records < changes_made + 30);
}

BOOST_AUTO_TEST_CASE(full_chunks_and_those_of_ended_threads_are_unmapped) {
  const ProcessTrace trace = trace_of(plain("keep-few-mappings"));
  BOOST_TEST(trace.threads.size() == 1001);
  BOOST_TEST(trace.lost_records == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(affinity)

BOOST_AUTO_TEST_CASE(a_brief_change_is_seen_with_the_masks_in_force) {
  const ProcessTrace trace = trace_of(plain("pin-and-restore"));
  BOOST_TEST(trace.threads.at(0).thread == trace.pid);
  BOOST_TEST(trace.threads.at(0).allowed.to_list() == own_cpus().to_list());
  BOOST_TEST_REQUIRE(trace.affinity_changes.size() == 2);
  BOOST_TEST(trace.affinity_changes[0].target == trace.pid);
  BOOST_TEST(trace.affinity_changes[0].setter == "plain_subject");
  BOOST_TEST(trace.affinity_changes[0].allowed.to_list() == first_cpu());
  BOOST_TEST(trace.affinity_changes[1].allowed.size() >= own_cpus().size());
  BOOST_TEST(trace.affinity_changes[1].allowed.size() < CPU_SETSIZE);
}

BOOST_AUTO_TEST_CASE(every_way_to_set_a_mask_names_its_thread_and_caller) {
  for (const char* const way : {"pin-by-syscall", "pin-other-thread", "pin-by-attribute"}) {
    BOOST_TEST_CONTEXT(way) {
      const ProcessTrace trace = trace_of(plain(way));
      BOOST_TEST_REQUIRE(trace.affinity_changes.size() == 1);
      BOOST_TEST(trace.affinity_changes[0].target == trace.threads.back().thread);
      BOOST_TEST(trace.affinity_changes[0].setter == "plain_subject");
      BOOST_TEST(trace.affinity_changes[0].allowed.to_list() == first_cpu());
    }
  }
}

BOOST_AUTO_TEST_CASE(a_library_that_pins_in_its_constructor_is_named) {
  const ProcessTrace trace = trace_of(
      plain("nothing"), {{"LD_PRELOAD", WITNESS_LIBRARY ":" + subject("libearly_pinner.so")}});
  BOOST_TEST(trace.threads.at(0).allowed.to_list() == own_cpus().to_list());
  BOOST_TEST(trace.affinity_changes.at(0).setter == "libearly_pinner.so");
}

BOOST_AUTO_TEST_CASE(a_library_narrows_the_mask_midway_and_later_threads_inherit_it) {
  const ProcessTrace trace =
      trace_of(plain("let-library-narrow-midway"), {{"PLUGIN", subject("liblate_pinner.so")}});
  BOOST_TEST_REQUIRE(trace.threads.size() == 3);
  BOOST_TEST_REQUIRE(trace.affinity_changes.size() == 1);
  const AffinityChange& change = trace.affinity_changes[0];
  const ThreadStart& earlier = trace.threads[1];
  const ThreadStart& later = trace.threads[2];
  BOOST_TEST(change.setter == "liblate_pinner.so");
  BOOST_TEST(change.allowed.size() == 1U);
  BOOST_TEST((earlier.time < change.time && change.time < later.time));
  BOOST_TEST(earlier.allowed.to_list() == own_cpus().to_list());
  BOOST_TEST(later.creator == change.target);
  BOOST_TEST(later.allowed.to_list() == change.allowed.to_list());
}

BOOST_AUTO_TEST_CASE(a_thread_has_the_same_role_in_every_run) {
  const ProcessTrace trace = trace_of(plain("pin-by-attribute"));
  const ThreadStart& thread = trace.threads.at(1);
  BOOST_TEST(thread.creator == trace.pid);
  BOOST_TEST(thread.module == "plain_subject");
  BOOST_TEST(thread.routine_offset != 0);
  BOOST_TEST(thread.routine_offset ==
             trace_of(plain("pin-by-attribute")).threads.at(1).routine_offset);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
