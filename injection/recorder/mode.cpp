#include "injection/recorder/mode.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "cuperturb/environment.hpp"

namespace cuperturb::recorder {
namespace {

using Activities = std::vector<CUpti_ActivityKind>;

Activities operator+(Activities activities, const Activities& more) {
  activities.insert(activities.end(), more.begin(), more.end());
  return activities;
}

std::vector<Mode> all_modes() {
  const Activities common{CUPTI_ACTIVITY_KIND_DEVICE,  CUPTI_ACTIVITY_KIND_CONTEXT,
                          CUPTI_ACTIVITY_KIND_STREAM,  CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET,
                          CUPTI_ACTIVITY_KIND_MARKER,  CUPTI_ACTIVITY_KIND_OVERHEAD};
  const Activities kernels = common + Activities{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  const Activities api =
      kernels + Activities{CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER,
                           CUPTI_ACTIVITY_KIND_SYNCHRONIZATION};
  // Operations are numbered in the order of their calls even with no API kind or callback enabled
  // (seen with CUPTI 13.0), although the documentation promises that only with one.
  namespace name = environment::mode;
  return {
      {.name = name::kernels, .activities = kernels},
      {.name = name::api, .activities = api},
      {.name = name::graphs, .activities = api + Activities{CUPTI_ACTIVITY_KIND_GRAPH_TRACE}},
      {.name = name::serial, .activities = common + Activities{CUPTI_ACTIVITY_KIND_KERNEL}},
      {.name = name::idle, .activities = {}},
      {.name = name::legacy, .activities = kernels, .simulates_legacy_profiler = true},
  };
}

}  // namespace

Mode mode_from_environment() {
  const char* const value = std::getenv(environment::recorder_mode);
  const std::string wanted = value != nullptr && *value != '\0' ? value : environment::mode::api;
  std::string valid;
  for (const Mode& mode : all_modes()) {
    if (mode.name == wanted) {
      return mode;
    }
    valid.append(valid.empty() ? "" : ", ").append(mode.name);
  }
  throw std::runtime_error(std::string(environment::recorder_mode) + " is '" + wanted +
                           "', but must be one of " + valid);
}

}  // namespace cuperturb::recorder
