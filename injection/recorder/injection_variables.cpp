#include "injection/recorder/injection_variables.hpp"

#include <cstdlib>

#include "cuperturb/environment.hpp"
#include "injection/recorder/shared_library.hpp"

namespace cuperturb::recorder {
namespace {

constexpr const char* driver_variable = "CUDA_INJECTION64_PATH";
constexpr const char* nvtx_variable = "NVTX_INJECTION64_PATH";

bool is_unset(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr || *value == '\0';
}

}  // namespace

void claim_injection_variables() {
  const std::string& path = recorder_path();
  // In a running program, other threads may be reading the environment.
  if (other_injected_tool() || !is_unset(environment::late_recorder)) {
    return;
  }
  for (const char* variable : {driver_variable, nvtx_variable}) {
    if (is_unset(variable)) {
      setenv(variable, path.c_str(), 1);
    }
  }
}

std::optional<std::string> other_injected_tool() {
  if (is_unset(driver_variable)) {
    return std::nullopt;
  }
  // The loader decides what is the same library: the value may be a link or a bare name.
  const std::string value = std::getenv(driver_variable);
  if (SharedLibrary::already_loaded(value) == SharedLibrary::already_loaded(recorder_path())) {
    return std::nullopt;
  }
  return std::string(driver_variable) + " names another tool, " + value;
}

}  // namespace cuperturb::recorder
