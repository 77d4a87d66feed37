#include "injection/recorder/cupti_library.hpp"

#include <array>

#include "cuperturb/environment.hpp"
#include "injection/recorder/cupti_search.hpp"
#include "injection/recorder/failure.hpp"

namespace cuperturb::recorder {

template <typename Function>
void Cupti::require(Function& function, const char* name) {
  function = library_.find<Function>(name);
  if (function == nullptr) {
    throw std::runtime_error(std::string("the library loaded as CUPTI has no ") + name);
  }
}

Cupti::Cupti() : library_(load_cupti()) {
  decltype(&cuptiGetVersion) get_version = nullptr;
  require(get_version, "cuptiGetVersion");
  require(get_result_string_, "cuptiGetResultString");
  // Every call of CUPTI 13.2 overflows the stack on a machine without a driver.
  if (!SharedLibrary::try_load("libcuda.so.1")) {
    throw std::runtime_error("there is no CUDA driver");
  }
  check(get_version(&version_), "tell its version");
  if (version_ < version_11_8) {
    throw std::runtime_error("this CUPTI is older than CUDA 11.8, and its records are not known");
  }
  require(get_callback_name_, "cuptiGetCallbackName");
  require(subscribe_, "cuptiSubscribe");
  require(get_timestamp, "cuptiGetTimestamp");
  require(unsubscribe, "cuptiUnsubscribe");
  require(enable_callback, "cuptiEnableCallback");
  require(set_thread_id_type, "cuptiSetThreadIdType");
  require(set_attribute, "cuptiActivitySetAttribute");
  require(register_buffer_callbacks, "cuptiActivityRegisterCallbacks");
  require(enable_activity, "cuptiActivityEnable");
  require(disable_activity, "cuptiActivityDisable");
  require(flush_all, "cuptiActivityFlushAll");
  require(next_record, "cuptiActivityGetNextRecord");
  require(take_dropped_count, "cuptiActivityGetNumDroppedRecords");
}

void Cupti::check(CUptiResult result, std::string_view action) const {
  if (result != CUPTI_SUCCESS) {
    throw std::runtime_error("CUPTI could not " + std::string(action) + ": " + describe(result));
  }
}

std::string Cupti::describe(CUptiResult result) const {
  const char* name = nullptr;
  std::string text = get_result_string_(result, &name) == CUPTI_SUCCESS && name != nullptr
                         ? name
                         : "error " + std::to_string(result);
  if (result == CUPTI_ERROR_NOT_INITIALIZED) {
    text += std::string(" (if the driver is older than this CUPTI, name an older one in ") +
            environment::cupti_path + ")";
  }
  return text;
}

CUpti_SubscriberHandle Cupti::subscribe(CUpti_CallbackFunc callback) const {
  CUpti_SubscriberHandle subscriber = nullptr;
  std::array<char, 128> holder{};
  const CUptiResult result = [&] {
#if CUPTI_API_VERSION >= 130000
    if (const auto by_name = library_.find<decltype(&cuptiSubscribe_v2)>("cuptiSubscribe_v2")) {
      CUpti_SubscriberParams parameters{};
      parameters.structSize = CUpti_SubscriberParams_STRUCT_SIZE;
      parameters.subscriberName = "cuperturb";
      parameters.oldSubscriberName = holder.data();
      parameters.oldSubscriberSize = holder.size() - 1;
      return by_name(&subscriber, callback, nullptr, &parameters);
    }
#endif
    return subscribe_(&subscriber, callback, nullptr);
  }();
  // Old releases answer a second subscriber with "limit reached".
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ||
      result == CUPTI_ERROR_MAX_LIMIT_REACHED) {
    throw OtherToolPresent(std::string("CUPTI takes one client at a time, and is in use by ") +
                           (holder.front() != '\0' ? holder.data() : "another tool"));
  }
  check(result, "accept the recorder as its client");
  return subscriber;
}

std::string_view Cupti::call_name(CUpti_CallbackDomain domain, CUpti_CallbackId id) const {
  const char* name = nullptr;
  return get_callback_name_(domain, id, &name) == CUPTI_SUCCESS && name != nullptr ? name : "";
}

bool Cupti::connect_nvtx(NvtxExportTableGetter get_export_table) const {
  const auto initialize = library_.find<int (*)(NvtxExportTableGetter)>("InitializeInjectionNvtx2");
  return initialize != nullptr && initialize(get_export_table) != 0;
}

}  // namespace cuperturb::recorder
