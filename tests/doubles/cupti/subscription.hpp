// The callback side of the CUPTI double, as the rest of it sees it.
#pragma once

#include <cupti.h>

#include <string_view>

namespace cuperturb::doubles::cupti {

/// Zero for a name that the headers do not have.
CUpti_CallbackId driver_call_id(std::string_view name);

/// Calls the subscriber, if it asked for this callback.
void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

/// Starts to follow the driver double.
void listen_to_driver();

}  // namespace cuperturb::doubles::cupti
