#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

#include "cuperturb/error.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {

/// For BOOST_TEST: `action` throws an InputError whose message has `words` in it.
template <typename Action>
boost::test_tools::assertion_result is_refused(const Action& action, const std::string& words) {
  std::string message = "it was accepted";
  bool refused = false;
  try {
    action();
  } catch (const InputError& problem) {
    message = problem.what();
    refused = contains(message, words);
  }
  boost::test_tools::assertion_result result(refused);
  result.message() << "expected '" << words << "', but: " << message;
  return result;
}

}  // namespace cuperturb::testing
