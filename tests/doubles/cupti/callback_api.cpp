// The functions of cupti_callbacks.h, cupti_result.h and cupti_version.h.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <map>
#include <string>

#include "tests/doubles/cupti/faults.hpp"
#include "tests/doubles/cupti/subscription.hpp"

namespace cuperturb::doubles::cupti {
namespace {

struct NamedCall {
  CUpti_CallbackId id;
  const char* name;
};

constexpr std::initializer_list<NamedCall> driver_calls{
#include "driver_call_names.inc"
};

std::atomic<CUpti_CallbackFunc> subscriber_callback = nullptr;
std::atomic<void*> subscriber_data = nullptr;
std::array<std::array<std::atomic<bool>, CUPTI_DRIVER_TRACE_CBID_SIZE>, CUPTI_CB_DOMAIN_SIZE>
    wanted;

CUptiResult subscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback, void* data) {
  if (subscriber_callback != nullptr || !setting("FAKE_CUPTI_SUBSCRIBER").empty()) {
    if (subscriber_callback == nullptr) {
      forbid_further_calls();
    }
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  }
  subscriber_data = data;
  subscriber_callback = callback;
  *handle = reinterpret_cast<CUpti_SubscriberHandle>(&subscriber_callback);
  listen_to_driver();
  return CUPTI_SUCCESS;
}

}  // namespace

CUpti_CallbackId driver_call_id(std::string_view name) {
  static const auto& ids = *[] {
    auto* const table = new std::map<std::string_view, CUpti_CallbackId>;  // Used during exit.
    for (const NamedCall& call : driver_calls) {
      table->emplace(call.name, call.id);
    }
    return table;
  }();
  const auto found = ids.find(name);
  return found != ids.end() ? found->second : 0;
}

void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  const CUpti_CallbackFunc callback = subscriber_callback;
  if (callback != nullptr && wanted.at(domain).at(id)) {
    callback(subscriber_data, domain, id, data);
  }
}

}  // namespace cuperturb::doubles::cupti

namespace fake = cuperturb::doubles::cupti;

CUptiResult cuptiGetVersion(std::uint32_t* version) {
  *version = fake::number_setting("FAKE_CUPTI_VERSION", 130001);
  return fake::should_fail(__func__) ? CUPTI_ERROR_UNKNOWN : CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char** text) {
  if (fake::should_fail(__func__) || result != CUPTI_ERROR_UNKNOWN) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  *text = "CUPTI_ERROR_UNKNOWN";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback,
                           void* data) {
  return fake::should_fail(__func__) ? CUPTI_ERROR_UNKNOWN
                                     : fake::subscribe(handle, callback, data);
}

#if CUPTI_API_VERSION >= 130000
CUptiResult cuptiSubscribe_v2(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback,
                              void* data, CUpti_SubscriberParams* parameters) {
  const std::string holder(fake::setting("FAKE_CUPTI_SUBSCRIBER"));
  if (parameters != nullptr && parameters->oldSubscriberName != nullptr) {
    std::snprintf(parameters->oldSubscriberName, parameters->oldSubscriberSize, "%s",
                  holder.c_str());
  }
  return cuptiSubscribe(handle, callback, data);
}
#endif

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*handle*/) {
  if (fake::should_fail(__func__)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  fake::subscriber_callback = nullptr;
  for (auto& domain : fake::wanted) {
    std::fill(domain.begin(), domain.end(), false);
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (fake::should_fail(__func__)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  if (handle == nullptr || domain >= CUPTI_CB_DOMAIN_SIZE || id >= CUPTI_DRIVER_TRACE_CBID_SIZE) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  fake::wanted.at(domain).at(id) = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  if (fake::should_fail(__func__)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API &&
      id == CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000) {
    *name = "cudaLaunchKernel_v7000";
    return CUPTI_SUCCESS;
  }
  for (const fake::NamedCall& call : fake::driver_calls) {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && call.id == id) {
      *name = call.name;
      return CUPTI_SUCCESS;
    }
  }
  return CUPTI_ERROR_INVALID_PARAMETER;
}
