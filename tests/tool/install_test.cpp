// An installed tree works wherever it is moved to, and carries its non-system libraries.
#include <regex>

#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(install_tree, Workspace)

namespace {

namespace fs = std::filesystem;

/// Installs, then moves the tree to a path that LD_PRELOAD cannot spell.
fs::path moved_installation(const ScratchFolder& folder) {
  const CommandResult result =
      run_command({CMAKE, "--install", BUILD_DIR, "--prefix", folder / "installed"});
  BOOST_TEST_REQUIRE(result.status == 0, result.err);
  fs::path tree = folder / "moved: here";
  fs::rename(folder / "installed", tree);
  return tree;
}

}  // namespace

BOOST_AUTO_TEST_CASE(it_works_after_a_move_and_through_a_link) {
  const fs::path tree = moved_installation(folder);
  program = folder / "link";
  fs::create_symlink(tree / "bin/cuperturb", program);
  const Answer answer = ask({"run", "--quick", "-p", "none", "true"});
  BOOST_TEST(answer.evidence("affinity", "allowed CPUs").at("source") == "witness");
  BOOST_TEST(answer["warnings"] == Json::array());

#ifdef FAKE_CUPTI
  variables = SimulatedGpuWorkspace().variables;
  BOOST_TEST(ask({"record", SIMULATED_PROGRAM, "concurrent"})["timeline"].at("kernels") == 4);
#endif

  fs::remove(tree / "lib/cuperturb/libcuperturb_witness.so");
  check_refusal({"run", "-p", "none", "true"}, tree.string());
}

#ifdef FAKE_CUPTI
BOOST_AUTO_TEST_CASE(with_a_gpu_the_demo_runs_the_old_bug_live) {
  const fs::path tree = moved_installation(folder);
  program = tree / "bin/cuperturb";
  variables = SimulatedGpuWorkspace().variables;
  // The real workload needs the CUDA runtime, which the double cannot serve.
  const fs::path workload = tree / "libexec/cuperturb/copy-overlap";
  fs::create_directories(workload.parent_path());
  fs::remove(workload);
  fs::copy_file(folder / script("simulated", "exec " SIMULATED_PROGRAM " copy-overlap 9"),
                workload);
  const CommandResult demo = invoke({"demo", "-o", "out"});
  BOOST_TEST_REQUIRE(demo.status == 0, demo.err);
  CHECK_CONTAINS(demo.out, "Live, on Simulated GPU");
  BOOST_TEST(ask({"report", "out/copy-overlap"}).status("blocking-launch") == "found");
}
#endif

BOOST_AUTO_TEST_CASE(it_carries_what_the_system_lacks_and_points_nowhere_else) {
  const std::regex needed(R"(\(NEEDED\).*\[(.*)\])");
  const std::regex of_the_system(
      R"((ld-linux.*|lib(c|m|dl|rt|pthread|util|gcc_s|stdc\+\+|[a-z]+san))\.so\.\d+)");
  int libraries_seen = 0;
  bool has_cupti = false;
  const fs::path tree = fs::canonical(moved_installation(folder));
  for (const auto& entry : fs::recursive_directory_iterator(tree)) {
    BOOST_TEST_INFO_SCOPE(entry.path());
    BOOST_TEST(fs::canonical(entry.path()).string().starts_with(tree.string()));
    has_cupti |= entry.path().filename().string().starts_with("libcupti.so");
    const std::string dynamic = run_command({READELF, "--dynamic", entry.path()}).out;
    BOOST_TEST(!contains(dynamic, BUILD_DIR));
    for (std::sregex_iterator match(dynamic.begin(), dynamic.end(), needed), none; match != none;
         ++match) {
      const bool is_carried = fs::exists(tree / "lib/cuperturb" / match->str(1)) &&
                              contains(dynamic, "$ORIGIN/../lib/cuperturb");
      BOOST_TEST((is_carried || std::regex_match(match->str(1), of_the_system)),
                 "it needs " << match->str(1));
      ++libraries_seen;
    }
  }
  BOOST_TEST(libraries_seen > 0);
  BOOST_TEST(fs::exists(tree / "share/cuperturb/report.schema.json"));
  BOOST_TEST(has_cupti == fs::exists(BUILD_DIR "/lib/cuperturb/libcuperturb_recorder.so"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
