// The functions of cupti_activity.h.
#include <atomic>

#include "tests/doubles/cupti/activity_queue.hpp"
#include "tests/doubles/cupti/faults.hpp"
#include "tests/doubles/cupti/records.hpp"
#include "tests/doubles/driver_hooks.hpp"

namespace fake = cuperturb::doubles::cupti;

namespace {

/// Does `work`, unless the test wants `function` to fail.
template <typename Work>
CUptiResult attempt(const char* function, const Work& work) {
  if (fake::should_fail(function)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  work();
  return CUPTI_SUCCESS;
}

void set_activity(CUpti_ActivityKind kind, bool enabled) {
  fake::activity_queue().enable(kind, enabled);
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) {
    fake_driver_serialize_kernels(enabled);
  }
}

}  // namespace

CUptiResult cuptiGetTimestamp(std::uint64_t* timestamp) {
  return attempt(__func__, [&] { *timestamp = fake::now_ticks(); });
}

CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType type) {
  return attempt(__func__, [&] {
    if (type == CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM) {
      fake::use_system_thread_ids();
    }
  });
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attribute, std::size_t* /*bytes*/,
                                      void* value) {
  return attempt(__func__, [&] {
    if (attribute == CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER) {
      fake::activity_queue().client_zeroes_buffers = *static_cast<std::uint8_t*>(value) != 0;
    }
  });
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  return attempt(__func__, [&] { fake::activity_queue().register_client(request, complete); });
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (fake::record_bytes(kind) == 0) {
    return CUPTI_ERROR_INVALID_KIND;
  }
  return attempt(__func__, [&] { set_activity(kind, true); });
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  return attempt(__func__, [&] { set_activity(kind, false); });
}

CUptiResult cuptiActivityFlushAll(std::uint32_t flags) {
  if (fake::should_fail(__func__)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  const bool forced = (flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) != 0;
  return fake::activity_queue().flush(forced) ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_OPERATION;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, std::uint32_t /*stream*/,
                                              std::size_t* dropped) {
  return attempt(__func__, [&] { *dropped = fake::activity_queue().dropped.exchange(0); });
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t valid_bytes,
                                       CUpti_Activity** record) {
  if (fake::should_fail(__func__)) {
    return CUPTI_ERROR_UNKNOWN;
  }
  std::uint8_t* const next = *record == nullptr ? buffer
                                                : reinterpret_cast<std::uint8_t*>(*record) +
                                                      fake::record_bytes((*record)->kind);
  if (next >= buffer + valid_bytes) {
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  }
  const std::uint32_t kind = std::atomic_ref(*reinterpret_cast<std::uint32_t*>(next));
  if (kind == CUPTI_ACTIVITY_KIND_INVALID || (kind & fake::unfinished_bit) != 0) {
    return CUPTI_ERROR_INVALID_KIND;
  }
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}
