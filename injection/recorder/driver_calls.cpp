#include "injection/recorder/driver_calls.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

namespace cuperturb::recorder {
namespace {

struct RoleByPrefix {
  std::string_view prefix;
  CallRole role;
};

/// The first match holds.
constexpr std::array<RoleByPrefix, 11> roles_by_prefix{{
    {"cuLaunchHostFunc", CallRole::none},
    {"cuLaunch", CallRole::submits_work},
    {"cuGraphLaunch", CallRole::submits_work},
    {"cuMemcpy", CallRole::submits_work},
    {"cuMemset", CallRole::submits_work},
    {"cuStreamBeginCapture", CallRole::begins_capture},
    {"cuStreamEndCapture", CallRole::ends_capture},
    {"cuCtxDestroy", CallRole::ends_context},
    {"cuGreenCtxDestroy", CallRole::ends_context},
    {"cuDevicePrimaryCtxRelease", CallRole::ends_context},
    {"cuDevicePrimaryCtxReset", CallRole::ends_context},
}};

CallRole role_of(std::string_view name) {
  for (const auto& [prefix, role] : roles_by_prefix) {
    if (name.starts_with(prefix)) {
      return role;
    }
  }
  return CallRole::none;
}

}  // namespace

std::vector<CallRole> driver_call_roles(const Cupti& cupti) {
  constexpr CUpti_CallbackId room_for_newer_calls = 512;
  std::vector<CallRole> roles(CUPTI_DRIVER_TRACE_CBID_SIZE + room_for_newer_calls);
  for (CUpti_CallbackId id = 1; id < roles.size(); ++id) {
    roles[id] = role_of(cupti.call_name(CUPTI_CB_DOMAIN_DRIVER_API, id));
  }
  if (std::find(roles.begin(), roles.end(), CallRole::submits_work) == roles.end()) {
    throw std::runtime_error("CUPTI could not name the driver's calls");
  }
  return roles;
}

}  // namespace cuperturb::recorder
