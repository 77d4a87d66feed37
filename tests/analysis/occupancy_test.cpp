#include "analysis/measure/bursts.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <random>

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(occupancy_totals)

// So short that many operations touch, coincide or are empty.
constexpr int ticks = 24;
constexpr int devices = 2;

Occupancy counted_tick_by_tick(const std::vector<Operation>& operations) {
  Occupancy total;
  for (int device = 0; device < devices; ++device) {
    for (int tick = 0; tick < 2 * ticks; ++tick) {
      const auto running = [&](OperationKind kind) -> std::int64_t {
        return std::count_if(operations.begin(), operations.end(), [&](const Operation& work) {
          return work.kind == kind && work.device == device && work.start <= tick &&
                 tick < work.end;
        });
      };
      const std::int64_t kernels = running(OperationKind::kernel);
      const std::int64_t copies = running(OperationKind::copy);
      total.kernel_time += kernels;
      total.copy_time += copies;
      total.kernel_busy += kernels > 0 ? 1 : 0;
      total.copy_busy += copies > 0 ? 1 : 0;
      total.both_busy += kernels > 0 && copies > 0 ? 1 : 0;
      total.peak_kernels = std::max(total.peak_kernels, kernels);
    }
  }
  return total;
}

BOOST_AUTO_TEST_CASE(random_timelines_agree_with_a_count_of_every_tick) {
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::vector<Operation> operations(random() % 30);
    std::vector<const Operation*> pointers;
    for (Operation& work : operations) {
      work.start = static_cast<Nanoseconds>(random() % ticks);
      work.end = work.start + static_cast<Nanoseconds>(random() % (ticks / 2));
      work.device = static_cast<std::uint8_t>(random() % devices);
      work.kind = static_cast<OperationKind>(1 + random() % 4);
      pointers.push_back(&work);
    }
    const Occupancy swept = occupancy_of(pointers);
    const Occupancy expected = counted_tick_by_tick(operations);
    for (const auto figure :
         {&Occupancy::kernel_time, &Occupancy::kernel_busy, &Occupancy::copy_time,
          &Occupancy::copy_busy, &Occupancy::both_busy, &Occupancy::peak_kernels}) {
      BOOST_TEST_REQUIRE((swept.*figure) == (expected.*figure));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
