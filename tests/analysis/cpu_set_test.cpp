#include "analysis/model/cpu_set.hpp"

#include <random>

#include "tests/analysis/refusal.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(cpu_sets)

BOOST_AUTO_TEST_CASE(a_list_is_sorted_and_joined_into_ranges) {
  BOOST_TEST(CpuSet::from_list("8,2-3,0-2,10,11").to_list() == "0-3,8,10-11");
  BOOST_TEST(CpuSet::from_list("").empty());
}

BOOST_AUTO_TEST_CASE(bit_n_of_a_mask_is_cpu_n) {
  BOOST_TEST(CpuSet::from_mask({"\x81\0\x03", 3}).to_list() == "0,7,16-17");
}

BOOST_AUTO_TEST_CASE(any_mask_comes_back_from_its_list) {
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 200; ++attempt) {
    std::string mask(random() % 130, '\0');
    for (char& byte : mask) {
      byte = static_cast<char>(random());
    }
    const CpuSet set = CpuSet::from_mask(mask);
    BOOST_TEST(CpuSet::from_list(set.to_list()).cpus() == set.cpus());
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_list_is_refused) {
  for (const std::string list : {"a", "1-", "-1", "1,,2", "3-1", "0-4000000000", "0x3"}) {
    BOOST_TEST(
        is_refused([&] { CpuSet::from_list(list); }, "'" + list + "' is not a list of CPUs"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
