#include "tests/doubles/cupti/faults.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace cuperturb::doubles::cupti {
namespace {

std::atomic<bool> calls_forbidden = false;

}  // namespace

std::string_view setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::uint32_t number_setting(const char* variable, std::uint32_t otherwise) {
  const std::string_view value = setting(variable);
  return value.empty() ? otherwise : static_cast<std::uint32_t>(std::atol(value.data()));
}

bool should_fail(std::string_view function) {
  require_of_client(!calls_forbidden, "no call after a refused subscription");
  static const std::string_view chosen = setting("FAKE_CUPTI_FAIL");
  static std::atomic<long> calls = 0;
  const std::size_t colon = chosen.find(':');
  if (chosen.substr(0, colon) != function) {
    return false;
  }
  return colon == std::string_view::npos || ++calls >= std::atol(&chosen[colon + 1]);
}

void forbid_further_calls() {
  calls_forbidden = true;
}

void require_of_client(bool kept, const char* rule) {
  if (!kept) {
    std::fprintf(stderr, "the CUPTI client broke a rule: %s\n", rule);
    std::abort();
  }
}

}  // namespace cuperturb::doubles::cupti
