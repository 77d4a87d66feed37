// How a test makes the CUPTI double misbehave.
//
//   FAKE_CUPTI_FAIL=NAME[:N]     the function NAME fails, from its N-th call on
//   FAKE_CUPTI_SUBSCRIBER=NAME   a tool of that name has subscribed already
//   FAKE_CUPTI_DROP=N            the first N kernels are dropped, and counted as such
//   FAKE_CUPTI_UNTIMED=N         the first N operations finish with zero timestamps
//   FAKE_CUPTI_HOARD=1           a flush returns no buffer
//   FAKE_CUPTI_FATAL_AT=NAME     CUPTI has a fatal error in the driver call NAME
//   FAKE_CUPTI_TAKEOVER_AT=NAME  another client registers for the buffers in the driver call NAME
//   FAKE_CUPTI_VERSION=N         what cuptiGetVersion answers
//   FAKE_CUPTI_SAMPLES=1         adds records that the driver double has no call for
#pragma once

#include <cupti.h>

#include <cstdint>
#include <string_view>

namespace cuperturb::doubles::cupti {

/// Empty if the variable is unset.
std::string_view setting(const char* variable);
std::uint32_t number_setting(const char* variable, std::uint32_t otherwise);

/// Every function of the API begins with this.
bool should_fail(std::string_view function);

/// From now on any call breaks CUPTI's rules, as after a refused subscription.
void forbid_further_calls();

/// Aborts with `rule` unless `kept`: the real library would crash, hang or corrupt the program.
void require_of_client(bool kept, const char* rule);

}  // namespace cuperturb::doubles::cupti
