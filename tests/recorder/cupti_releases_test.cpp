// One build of the recorder against the real headers and library of each release of CUPTI: the
// Toolkit's, and those in CUPERTURB_OTHER_CUPTI_DIRS.
#include <filesystem>
#include <sstream>

#include "tests/recorder/recorded_run.hpp"

namespace cuperturb::testing {
namespace {

struct CuptiRelease {
  std::string describer;
  std::string library;  ///< Empty if there are only headers.
};

/// The first is the one that the recorder was built with.
const std::vector<CuptiRelease> cupti_releases{
#include "cupti_releases.inc"
};

std::vector<std::string> facts_of(const CuptiRelease& release, const std::string& layouts) {
  std::istringstream lines(run_command({release.describer, layouts}).out);
  std::vector<std::string> facts;
  for (std::string line; std::getline(lines, line);) {
    facts.push_back(line);
  }
  return facts;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(releases)

BOOST_AUTO_TEST_CASE(records_values_and_prototypes_are_as_the_recorder_takes_them) {
  const std::vector<std::string> assumed = facts_of(cupti_releases.front(), "read");
  BOOST_TEST_REQUIRE(assumed.size() > 100U);
  for (const CuptiRelease& release : cupti_releases) {
    BOOST_TEST_INFO_SCOPE(release.library);
    BOOST_TEST(facts_of(release, "emitted") == assumed, boost::test_tools::per_element());
  }
}

BOOST_AUTO_TEST_CASE(each_library_exports_the_functions_that_the_recorder_needs) {
  const std::vector<std::string> assumed = facts_of(cupti_releases.front(), "read");
  for (const CuptiRelease& release : cupti_releases) {
    if (release.library.empty()) {
      continue;
    }
    const std::string symbols = run_command({NM, "-D", "--defined-only", release.library}).out;
    for (const std::string& fact : assumed) {
      const std::string name = " " + fact.substr(0, fact.find(' '));
      if (fact.starts_with("cupti")) {
        BOOST_TEST((contains(symbols, name + "@") || contains(symbols, name + "\n")),
                   release.library << " lacks" << name);
      }
    }
    BOOST_TEST(contains(symbols, " InitializeInjectionNvtx2"));
  }
}

BOOST_AUTO_TEST_CASE(each_library_hides_its_soname_and_shows_a_later_client) {
  for (const CuptiRelease& release : cupti_releases) {
    if (!release.library.empty()) {
      const ScratchFolder folder;  // Where no search for the soname can find it.
      std::filesystem::copy_file(release.library, folder / "copy.so");
      const CommandResult result = run_command({LATER_CLIENT_PROGRAM, folder / "copy.so"});
      BOOST_TEST_INFO_SCOPE(release.library);
      BOOST_TEST(result.status == 0);
      BOOST_TEST(
          contains(result.out, "later_client_program called cuptiActivityRegisterCallbacks"));
    }
  }
}

BOOST_AUTO_TEST_CASE(no_library_takes_down_a_program_that_has_loaded_no_driver) {
  for (const CuptiRelease& release : cupti_releases) {
    const RecordedRun run =
        record({OTHER_RUNTIME_PROGRAM},
               {{"LD_PRELOAD", RECORDER}, {environment::cupti_path, release.library}});
    BOOST_TEST(run.result.status == 0, release.library);
    BOOST_TEST(run.trace().notices.size() == 1U);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
