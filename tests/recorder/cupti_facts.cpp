// Prints, a fact a line, what the recorder relies on in the CUPTI headers that this is built with.
// `cupti_facts read` describes the layouts that the recorder reads records through, and
// `cupti_facts emitted` the newest ones, which that release's library writes.
#include <cupti.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <typeinfo>

#define FIELD(field)                                                                \
  std::printf("%s." #field " at %zu, %zu bytes\n", record, offsetof(Layout, field), \
              sizeof(Layout{}.field))
#define VALUE(name) std::printf(#name " = %lld\n", static_cast<long long>(name))
#define FUNCTION(symbol) std::printf(#symbol " %s\n", typeid(decltype(symbol)).name())

namespace {

template <typename Layout>
void print_operation(const char* record) {
  FIELD(deviceId);
  FIELD(start);
  FIELD(end);
  FIELD(streamId);
  FIELD(correlationId);
  FIELD(graphId);
}

template <typename Layout>
void print_kernel(const char* record) {
  print_operation<Layout>(record);
  FIELD(gridX);
  FIELD(gridY);
  FIELD(gridZ);
  FIELD(blockX);
  FIELD(blockY);
  FIELD(blockZ);
  FIELD(registersPerThread);
  FIELD(staticSharedMemory);
  FIELD(dynamicSharedMemory);
  FIELD(name);
}

template <typename Layout>
void print_copy(const char* record) {
  print_operation<Layout>(record);
  FIELD(bytes);
  FIELD(copyKind);
  FIELD(srcKind);
  FIELD(dstKind);
}

template <typename Layout>
void print_memset(const char* record) {
  print_operation<Layout>(record);
  FIELD(bytes);
}

template <typename Layout>
void print_call(const char* record) {
  FIELD(cbid);
  FIELD(start);
  FIELD(end);
  FIELD(threadId);
  FIELD(correlationId);
  FIELD(returnValue);
}

template <typename Layout>
void print_wait(const char* record) {
  FIELD(type);
  FIELD(start);
  FIELD(end);
  FIELD(streamId);
  FIELD(correlationId);
}

template <typename Layout>
void print_marker(const char* record) {
  FIELD(flags);
  FIELD(timestamp);
  FIELD(id);
  FIELD(objectKind);
  FIELD(objectId.pt.threadId);
  FIELD(name);
}

template <typename Layout>
void print_overhead(const char* record) {
  FIELD(overheadKind);
  FIELD(objectKind);
  FIELD(objectId.pt.threadId);
  FIELD(start);
  FIELD(end);
}

template <typename Layout>
void print_device(const char* record) {
  FIELD(id);
  FIELD(numMultiprocessors);
  FIELD(maxWarpsPerMultiprocessor);
  FIELD(maxBlocksPerMultiprocessor);
  FIELD(maxRegistersPerMultiprocessor);
  FIELD(maxSharedMemoryPerMultiprocessor);
  FIELD(numMemcpyEngines);
  FIELD(name);
}

template <typename Layout>
void print_stream(const char* record) {
  FIELD(streamId);
  FIELD(flag);
  FIELD(priority);
}

template <typename Layout>
void print_context(const char* record) {
  FIELD(nullStreamId);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are templates and types.
#define LAYOUT(print, read, newest) std::array{&print<read>, &print<newest>}[emitted ? 1 : 0](#read)

void print_layouts(bool emitted) {
  LAYOUT(print_kernel, CUpti_ActivityKernel9, NEWEST_KERNEL);
  LAYOUT(print_copy, CUpti_ActivityMemcpy5, NEWEST_MEMCPY);
  LAYOUT(print_copy, CUpti_ActivityMemcpyPtoP4, NEWEST_MEMCPYPTOP);
  LAYOUT(print_memset, CUpti_ActivityMemset4, NEWEST_MEMSET);
  LAYOUT(print_operation, CUpti_ActivityGraphTrace, NEWEST_GRAPHTRACE);
  LAYOUT(print_call, CUpti_ActivityAPI, NEWEST_API);
  LAYOUT(print_wait, CUpti_ActivitySynchronization, NEWEST_SYNCHRONIZATION);
  LAYOUT(print_marker, CUpti_ActivityMarker2, NEWEST_MARKER);
  LAYOUT(print_overhead, CUpti_ActivityOverhead, NEWEST_OVERHEAD);
  LAYOUT(print_device, CUpti_ActivityDevice4, NEWEST_DEVICE);
  LAYOUT(print_stream, CUpti_ActivityStream, NEWEST_STREAM);
  LAYOUT(print_context, CUpti_ActivityContext, NEWEST_CONTEXT);
}

void print_values() {
  VALUE(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER);
  VALUE(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  VALUE(CUPTI_ACTIVITY_FLAG_MARKER_END);
  VALUE(CUPTI_ACTIVITY_FLAG_MARKER_START);
  VALUE(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  VALUE(CUPTI_ACTIVITY_KIND_CONTEXT);
  VALUE(CUPTI_ACTIVITY_KIND_DEVICE);
  VALUE(CUPTI_ACTIVITY_KIND_DRIVER);
  VALUE(CUPTI_ACTIVITY_KIND_GRAPH_TRACE);
  VALUE(CUPTI_ACTIVITY_KIND_INVALID);
  VALUE(CUPTI_ACTIVITY_KIND_KERNEL);
  VALUE(CUPTI_ACTIVITY_KIND_MARKER);
  VALUE(CUPTI_ACTIVITY_KIND_MEMCPY);
  VALUE(CUPTI_ACTIVITY_KIND_MEMCPY2);
  VALUE(CUPTI_ACTIVITY_KIND_MEMSET);
  VALUE(CUPTI_ACTIVITY_KIND_OVERHEAD);
  VALUE(CUPTI_ACTIVITY_KIND_RUNTIME);
  VALUE(CUPTI_ACTIVITY_KIND_STREAM);
  VALUE(CUPTI_ACTIVITY_KIND_SYNCHRONIZATION);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_ATOA);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_ATOD);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_ATOH);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_DTOA);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_DTOD);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_HTOA);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_HTOH);
  VALUE(CUPTI_ACTIVITY_MEMCPY_KIND_PTOP);
  VALUE(CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE);
  VALUE(CUPTI_ACTIVITY_OBJECT_THREAD);
  VALUE(CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER);
  VALUE(CUPTI_ACTIVITY_STREAM_CREATE_FLAG_DEFAULT);
  VALUE(CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING);
  VALUE(CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NULL);
  VALUE(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_CONTEXT_SYNCHRONIZE);
  VALUE(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE);
  VALUE(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE);
  VALUE(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT);
  VALUE(CUPTI_ACTIVITY_THREAD_ID_TYPE_DEFAULT);
  VALUE(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  VALUE(CUPTI_API_ENTER);
  VALUE(CUPTI_CB_DOMAIN_DRIVER_API);
  VALUE(CUPTI_CB_DOMAIN_RUNTIME_API);
  VALUE(CUPTI_ERROR_MAX_LIMIT_REACHED);
  VALUE(CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
  VALUE(CUPTI_ERROR_NOT_INITIALIZED);
  VALUE(CUPTI_SUCCESS);
  VALUE(static_cast<std::uint32_t>(CUPTI_SYNCHRONIZATION_INVALID_VALUE));
}

void print_functions() {
  FUNCTION(cuptiActivityDisable);
  FUNCTION(cuptiActivityEnable);
  FUNCTION(cuptiActivityFlushAll);
  FUNCTION(cuptiActivityGetNextRecord);
  FUNCTION(cuptiActivityGetNumDroppedRecords);
  FUNCTION(cuptiActivityRegisterCallbacks);
  FUNCTION(cuptiActivitySetAttribute);
  FUNCTION(cuptiEnableCallback);
  FUNCTION(cuptiGetCallbackName);
  FUNCTION(cuptiGetResultString);
  FUNCTION(cuptiGetTimestamp);
  FUNCTION(cuptiGetVersion);
  FUNCTION(cuptiSetThreadIdType);
  FUNCTION(cuptiSubscribe);
  FUNCTION(cuptiUnsubscribe);
}

template <typename Layout>
void print_callback(const char* record) {
  FIELD(callbackSite);
  FIELD(functionReturnValue);
}

}  // namespace

int main(int count, char** arguments) {
  print_layouts(count == 2 && std::string_view(arguments[1]) == "emitted");
  print_callback<CUpti_CallbackData>("CUpti_CallbackData");
  print_values();
  print_functions();
}
