// Seeded: interval arithmetic against a count of every tick. The busy times of kernels and copies
// are in tests/analysis/occupancy_test.cpp.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <random>

#include "analysis/measure/bursts.hpp"
#include "analysis/replay/dependency_graph.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(interval_properties)

// So short that many intervals touch, coincide or are empty.
constexpr int last_start = 24;

Window random_window(std::mt19937& random) {
  const auto begin = static_cast<Nanoseconds>(random() % last_start);
  return {begin, begin + static_cast<Nanoseconds>(random() % (last_start / 2))};
}

BOOST_AUTO_TEST_CASE(the_load_between_two_moments) {
  std::mt19937 random(2);
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::vector<LoadProfile::Demand> demands(random() % 12);
    for (auto& demand : demands) {
      const Window window = random_window(random);
      // Eighths add up exactly.
      demand = {window.begin, window.end, static_cast<double>(random() % 9) / 8};
    }
    const Window asked = random_window(random);
    double expected = 0;
    for (Nanoseconds tick = asked.begin; tick < asked.end; ++tick) {
      double demanded = 0;
      for (const auto& demand : demands) {
        demanded += Window{demand.start, demand.end}.holds(tick) ? demand.share : 0;
      }
      expected += std::min(demanded, 1.0);
    }
    BOOST_TEST_REQUIRE(LoadProfile(demands).used_between(asked.begin, asked.end) == expected);
  }
}

BOOST_AUTO_TEST_CASE(communication_and_the_part_of_it_that_is_hidden) {
  std::mt19937 random(3);
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::vector<Operation> kernels(random() % 16);
    std::vector<const Operation*> pointers;
    for (Operation& kernel : kernels) {
      const Window window = random_window(random);
      kernel = {.start = window.begin,
                .end = window.end,
                .device = static_cast<std::uint8_t>(random() % 2),
                .communicates = random() % 2 == 0};
      pointers.push_back(&kernel);
    }
    Occupancy expected;
    for (int device = 0; device < 2; ++device) {
      for (int tick = 0; tick < 2 * last_start; ++tick) {
        const auto runs = [&](bool communicates) {
          return std::any_of(kernels.begin(), kernels.end(), [&](const Operation& kernel) {
            return kernel.device == device && kernel.communicates == communicates &&
                   Window{kernel.start, kernel.end}.holds(tick);
          });
        };
        expected.communication_busy += runs(true) ? 1 : 0;
        expected.communication_hidden += runs(true) && runs(false) ? 1 : 0;
      }
    }
    const Occupancy swept = occupancy_of(pointers);
    BOOST_TEST_REQUIRE(swept.communication_busy == expected.communication_busy);
    BOOST_TEST_REQUIRE(swept.communication_hidden == expected.communication_hidden);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
