#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

namespace cuperturb::testing {

/// A number of experiments. `statistics_test -- 5` makes five times as many.
inline int scaled(int count) {
  const auto& suite = boost::unit_test::framework::master_test_suite();
  return suite.argc > 1 ? count * std::stoi(suite.argv[1]) : count;
}

}  // namespace cuperturb::testing
