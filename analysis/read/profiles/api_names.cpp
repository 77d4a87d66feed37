#include "analysis/read/profiles/api_names.hpp"

#include <array>

namespace cuperturb {
namespace {

struct ApiFamily {
  std::string_view beginning;  ///< Of the name, after "cuda", "cu" or "hip".
  ApiMeaning meaning;
};

// The first row that fits holds.
constexpr auto api_families = std::to_array<ApiFamily>({
    {"LaunchHostFunc", {CallKind::host_function}},
    {"Launch", {CallKind::kernel_launch}},
    {"ExtLaunch", {CallKind::kernel_launch}},
    {"ExtModuleLaunch", {CallKind::kernel_launch}},
    {"ModuleLaunch", {CallKind::kernel_launch}},
    {"GraphLaunch", {CallKind::graph_launch}},
    {"Memcpy", {CallKind::copy, format::call_synchronous}},
    {"MemPrefetch", {CallKind::copy}},
    {"MemDiscardAndPrefetch", {CallKind::copy}},
    {"MemBatchDecompress", {CallKind::copy}},
    {"Memset", {CallKind::memset, format::call_synchronous}},
    {"StreamAddCallback", {CallKind::host_function}},
    {"StreamWaitValue", {CallKind::host_function}},
    {"StreamWriteValue", {CallKind::host_function}},
    {"StreamBatchMemOp", {CallKind::host_function}},
    {"SignalExternalSemaphores", {CallKind::host_function}},
    {"WaitExternalSemaphores", {CallKind::host_function}},
    {"DeviceSynchronize", {CallKind::context_wait}},
    {"ThreadSynchronize", {CallKind::context_wait}},
    {"CtxSynchronize", {CallKind::context_wait}},
    {"StreamSynchronize", {CallKind::stream_wait}},
    {"StreamQuery", {CallKind::stream_wait, format::call_query}},
    {"EventSynchronize", {CallKind::event_wait}},
    {"EventQuery", {CallKind::event_wait, format::call_query}},
    {"EventRecord", {CallKind::event_record}},
    {"StreamWaitEvent", {CallKind::stream_wait_event}},
    {"StreamBeginCapture", {.capture = CaptureEdge::begin}},
    {"StreamEndCapture", {.capture = CaptureEdge::end}},
    {"StreamCreate", {CallKind::stream_create}},
    {"GreenCtxStreamCreate", {CallKind::stream_create}},
    {"Malloc", {CallKind::allocate}},
    {"HostAlloc", {CallKind::allocate}},
    {"HostMalloc", {CallKind::allocate}},
    {"HostRegister", {CallKind::allocate}},
    {"MemAlloc", {CallKind::allocate}},
    {"MemHostAlloc", {CallKind::allocate}},
    {"MemHostRegister", {CallKind::allocate}},
    {"MemCreate", {CallKind::allocate}},
    {"MemMap", {CallKind::allocate}},
    {"ArrayCreate", {CallKind::allocate}},
    {"Array3DCreate", {CallKind::allocate}},
    {"MipmappedArrayCreate", {CallKind::allocate}},
    {"Free", {CallKind::release}},
    {"HostFree", {CallKind::release}},
    {"HostUnregister", {CallKind::release}},
    {"MemFree", {CallKind::release}},
    {"MemHostUnregister", {CallKind::release}},
    {"MemRelease", {CallKind::release}},
    {"MemUnmap", {CallKind::release}},
    {"ArrayDestroy", {CallKind::release}},
    {"MipmappedArrayDestroy", {CallKind::release}},
    {"ModuleLoad", {CallKind::module_load}},
    {"LibraryLoad", {CallKind::module_load}},
    {"FuncLoad", {CallKind::module_load}},
    {"Init", {CallKind::initialize}},
    {"CtxCreate", {CallKind::initialize}},
    {"CtxDestroy", {CallKind::initialize}},
    {"DevicePrimaryCtxRetain", {CallKind::initialize}},
    {"DevicePrimaryCtxRelease", {CallKind::initialize}},
    {"DevicePrimaryCtxReset", {CallKind::initialize}},
    {"DeviceReset", {CallKind::initialize}},
    {"ThreadExit", {CallKind::initialize}},
    {"ProfilerStart", {CallKind::profiler_start}},
    {"ProfilerStop", {CallKind::profiler_stop}},
});

}  // namespace

std::string_view plain_api_name(std::string_view name) {
  return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

ApiMeaning api_meaning(std::string_view name) {
  for (const std::string_view library : {"cuda", "cu", "hip"}) {
    if (!name.starts_with(library)) {
      continue;
    }
    ApiMeaning meaning{.is_bystander = true};
    for (const ApiFamily& family : api_families) {
      if (name.substr(library.size()).starts_with(family.beginning)) {
        meaning = family.meaning;
        break;
      }
    }
    if (name.find("Async") != std::string_view::npos) {
      meaning.flags = 0;
    }
    meaning.is_driver = library == "cu";
    return meaning;
  }
  return {};
}

}  // namespace cuperturb
