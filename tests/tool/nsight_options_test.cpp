// nsys's and ncu's command lines, read as those tools read them.
#include <fmt/format.h>
#include <algorithm>
#include "tests/tool/workspace.hpp"
#include "tool/profilers/registry.hpp"

namespace cuperturb::testing {

struct WithNsight : Workspace {
  std::string nsys = folder / script("nsys", "true");
  std::string ncu = folder / script("ncu", "true");
};

BOOST_FIXTURE_TEST_SUITE(nsight_options, WithNsight)

BOOST_AUTO_TEST_CASE(nsys_is_understood_in_every_spelling) {
  write_file(folder / "options", "# ours\n--delay=100\n-d 5\n");
  const std::string file = (folder / "options").string();
  for (const std::string& text :
       {nsys + " -y 100 -d 1", "env A=1 " + nsys + " profile --delay 100 -d1",
        "nice -n 5 " + nsys + " --del=100 --duration=1 --kill=SIGKILL",
        nsys + " --duration=1 --command-file=" + file}) {
    BOOST_TEST_INFO_SCOPE(text);
    const Profiler profiler = resolve_profiler(text);
    BOOST_TEST(profiler.window.from == 100);
    BOOST_TEST(profiler.window.length.value_or(0) == 1);
    BOOST_TEST(profiler.window.ends_program);
    BOOST_TEST(profiler.prefix.back() == "{run}/nsys");
    BOOST_TEST(std::ranges::count(profiler.prefix, "5") == (text.starts_with("nice") ? 1 : 0));
  }
  BOOST_TEST(!resolve_profiler(nsys + " -d 1 --kill NONE").window.ends_program);
  BOOST_TEST(resolve_profiler(nsys + " -c nvtx -p 'a\\@b@domain'").window.range == "a@b");
}

BOOST_AUTO_TEST_CASE(ncu_never_locks_the_clocks) {
  write_file(folder / "options", "--clock-control base -c 7\n");
  for (const std::string& text : {"env X=1 " + ncu + " -c 7", ncu + " --clock-c=base --launch-co 7",
                                  ncu + " @" + (folder / "options").string(), ncu + " -fc 7"}) {
    BOOST_TEST_INFO_SCOPE(text);
    const Profiler profiler = resolve_profiler(text);
    const std::string words = fmt::format("{}", fmt::join(profiler.prefix, " "));
    CHECK_CONTAINS(words, "--clock-control none");
    BOOST_TEST(!contains(words, "base"));
    BOOST_TEST(profiler.window.length.value_or(0) == 7);
  }
}

BOOST_AUTO_TEST_CASE(under_any_filter_of_ncu_the_whole_run_counts) {
  for (const char* filter : {" --devices 1", " --filter-mode per-gpu", " --range-filter :1:",
                             " --profile-from-start off", " --python-include f"}) {
    BOOST_TEST(!resolve_profiler(ncu + filter).window.length, filter);
  }
  BOOST_TEST(resolve_profiler(ncu + " --profile-from-start on --nvtx").window.length.has_value());
  BOOST_TEST(resolve_profiler(ncu + " -k a --kill YES").window.ends_program);
  BOOST_TEST(!resolve_profiler(ncu + " --graph-profiling graph").window.counts_nodes);
  check_refusal({"run", "-p", ncu + " --mode launch", "true"}, "--mode");
}

BOOST_AUTO_TEST_CASE(a_file_of_that_name_is_no_tool) {
  BOOST_TEST(resolve_profiler("env -o ncu").prefix == (Words{"env", "-o", "ncu"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
