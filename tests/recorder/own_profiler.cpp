// A profiler that a program carries with it, linked to CUPTI as PyTorch's is.
// PROFILER_HABIT may be "dlsym", to look cuptiSubscribe up, or "buffers-only", never to call it.
#include <cupti.h>
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16U;

std::atomic<int> records_seen = 0;

void lend_dirty_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::memset(std::malloc(buffer_bytes), 1, buffer_bytes));
  *bytes = buffer_bytes;
  *most_records = 0;
}

void count_records(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                   std::size_t /*bytes*/, std::size_t valid_bytes) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, valid_bytes, &record) == CUPTI_SUCCESS) {
    ++records_seen;
  }
  std::free(buffer);
}

void refuse_callback(void* /*data*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/,
                     const void* /*details*/) {
  std::abort();  // None was asked for.
}

CUptiResult subscribe(std::string_view habit) {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (habit == "dlsym") {
    const auto found =
        reinterpret_cast<decltype(&cuptiSubscribe)>(dlsym(RTLD_DEFAULT, "cuptiSubscribe"));
    return found(&subscriber, refuse_callback, nullptr);
  }
  return habit == "buffers-only" ? CUPTI_SUCCESS
                                 : cuptiSubscribe(&subscriber, refuse_callback, nullptr);
}

}  // namespace

extern "C" bool start_profiling() {
  const char* const habit = std::getenv("PROFILER_HABIT");
  return subscribe(habit != nullptr ? habit : "") == CUPTI_SUCCESS &&
         cuptiActivityRegisterCallbacks(lend_dirty_buffer, count_records) == CUPTI_SUCCESS &&
         cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS;
}

/// Tells how many records it got. It asked for kernels only.
extern "C" int stop_profiling() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  return records_seen;
}
