// What the nsys, ncu and torch presets run. The tools themselves are stand-ins here.
#include "analysis/report/wording.hpp"
#include "tests/tool/workspace.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/registry.hpp"

namespace cuperturb::testing {
namespace {

using Trigger = ProfilerWindow::Trigger;

/// Writes a report where it is told to, and runs what follows that option.
constexpr const char* nsight_stand_in = R"(
[ "$1" != --version ] || exec echo 2025.3.1
while [ "$1" != --output ] && [ "$1" != --export ]; do shift; done
echo report > "$2.rep"
shift 2
exec "$@")";

struct NsightWorkspace : Workspace {
  NsightWorkspace() {
    std::filesystem::create_directory(folder / "bin");
    static_cast<void>(script("bin/nsys", nsight_stand_in));
    static_cast<void>(script("bin/ncu", nsight_stand_in));
  }

  [[nodiscard]] Profiler resolved(const std::string& text) const {
    return resolve_profiler((folder / "bin" / text).string());
  }
  [[nodiscard]] std::string options_of(const std::string& text) const {
    const Words prefix = profiled_command(resolved(text), {}, "/runs/50%");
    return command_text({prefix.begin() + 1, prefix.end()});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(profilers, NsightWorkspace)

BOOST_AUTO_TEST_CASE(nsys_gets_its_subcommand_and_writes_into_the_run) {
  BOOST_TEST(options_of("nsys") == "profile --output /runs/50%%/nsys");
  for (const char* output : {"-o mine", "-omine", "--output=mine", "--output mine --"}) {
    BOOST_TEST(options_of(std::string("nsys profile -t cuda ") + output) ==
               "profile -t cuda --output /runs/50%%/nsys");
  }
}

BOOST_AUTO_TEST_CASE(ncu_never_touches_the_clocks_and_is_always_bounded) {
  BOOST_TEST(options_of("ncu") ==
             "--clock-control none --launch-count 300 --metrics gpu__time_duration.sum --export "
             "/runs/50%%/ncu");
  BOOST_TEST(options_of("ncu --clock-control=base --set full -c 5") ==
             "--set full -c 5 --clock-control none --export /runs/50%%/ncu");
}

BOOST_AUTO_TEST_CASE(the_window_follows_from_the_options) {
  BOOST_TEST((resolved("nsys").window.trigger == Trigger::none));
  const ProfilerWindow timed = resolved("nsys -y 2 --duration=3").window;
  BOOST_TEST((timed.trigger == Trigger::seconds && timed.from == 2 && timed.length == 3 &&
              timed.ends_program));
  BOOST_TEST(!resolved("nsys -d 3 --kill none").window.ends_program);
  const ProfilerWindow by_api = resolved("nsys -c cudaProfilerApi").window;
  BOOST_TEST((by_api.trigger == Trigger::profiler_api && by_api.ends_program));
  const ProfilerWindow by_range =
      resolved("nsys -c nvtx -p step@train --capture-range-end=stop").window;
  BOOST_TEST(
      (by_range.trigger == Trigger::range && by_range.range == "step" && !by_range.ends_program));
  const ProfilerWindow counted = resolved("ncu -s 10 -c 5").window;
  BOOST_TEST((counted.trigger == Trigger::launches && counted.from == 10 && counted.length == 5));
  BOOST_TEST((resolved("ncu -k saxpy").window.trigger == Trigger::none));
  check_refusal({"run", "-p", "bin/nsys --delay soon", "true"},
                "--delay needs a number, not 'soon'");
}

BOOST_AUTO_TEST_CASE(a_window_that_cannot_be_followed_is_refused) {
  check_refusal({"run", "-p", "bin/nsys --start-later=true", "true"}, "nothing would start");
  check_refusal({"run", "-p", "bin/nsys -c hotkey", "true"}, "nothing would start");
  check_refusal({"run", "-p", "bin/nsys -c nvtx -d 5", "true"},
                "either --capture-range or --duration");
  check_refusal({"run", "-p", "bin/nsys -d 5 --kill 11", "true"}, "cannot be told from a crash");
}

BOOST_AUTO_TEST_CASE(a_tool_off_the_path_is_found_in_the_toolkit_and_its_report_is_kept) {
  variables = {{"CUDA_HOME", folder.path()}, {"PATH", "/usr/bin:/bin"}};
  if (!std::filesystem::exists("/usr/bin/nsys")) {
    BOOST_TEST(ask({"run", "--runs", "1", "--warmup", "0", "-p", "nsys", "-o", "out", "true"})
                   .status("crash") == "ruled-out");
    BOOST_TEST(read("out/runs/002-profiled-p1/nsys.rep") == "report\n");
  }
  check_refusal({"run", "-p", "./no/nsys", "true"}, "does not exist");
}

BOOST_AUTO_TEST_CASE(any_prefix_can_name_the_folder_of_the_run) {
  static_cast<void>(
      ask({"run", "--runs", "1", "--warmup", "0", "-p",
           script("tool", nsight_stand_in) + " --output {run}/mine", "-o", "out", "true"}));
  BOOST_TEST(has("out/runs/002-profiled-p1/mine.rep"));
}

BOOST_AUTO_TEST_CASE(variables_may_go_before_a_preset) {
  const Profiler profiler = resolve_profiler("A=1 launch-blocking");
  BOOST_TEST(profiler.name == "A=1 launch-blocking");
  BOOST_TEST(profiler.prefix.empty());
  BOOST_TEST(profiler.variables == Words({"CUDA_LAUNCH_BLOCKING=1", "A=1"}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_preset_has_a_name_of_its_own_and_can_be_resolved) {
  for (const Preset& preset : all_presets()) {
    BOOST_TEST_CONTEXT(preset.name) {
      BOOST_TEST(find_preset({preset.name}) == &preset);
      BOOST_TEST((preset.is_program || preset.resolve));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_rank_that_is_not_profiled_gets_nothing_of_the_preset) {
  const Profiler profiler = resolve_profiler("A=1 launch-blocking");
  BOOST_TEST(preset_of(profiler) == find_preset({"launch-blocking"}));
  BOOST_TEST(preset_of({.name = profiler.name}) == nullptr);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
