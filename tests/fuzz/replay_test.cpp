// Runs each fuzz target on its seeds, and on the inputs that once broke it.
#include <boost/test/unit_test.hpp>

#include "analysis/read/file_content.hpp"
#include "tests/fuzz/targets.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_CASE(seeds_are_read_and_past_findings_break_nothing) {
  for (const auto& [name, target] : fuzz_targets()) {
    int seeds = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::path(INPUTS_FOLDER) / name)) {
      BOOST_TEST_CHECKPOINT(entry.path());
      const bool is_read = target(read_file(entry.path()));
      // A seed that is refused would leave the fuzzer at the parser's door.
      if (entry.path().filename().native().starts_with("seed-")) {
        BOOST_TEST(is_read, entry.path() << " is refused");
        ++seeds;
      }
    }
    BOOST_TEST(seeds > 0, name << " has no seed");
  }
}

}  // namespace cuperturb::testing
