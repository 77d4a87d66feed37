#include "analysis/read/profiles/api_names.hpp"

#include <algorithm>
#include <vector>

namespace cuperturb {
namespace {

struct ApiFamily {
  ApiMeaning meaning;
  std::vector<std::string_view> beginnings;  ///< Of the name, after "cuda", "cu" or "hip".
};

ApiMeaning meaning_of_function(std::string_view function) {
  // The first row that fits holds.
  static const std::vector<ApiFamily> families{
      {{CallKind::host_function}, {"LaunchHostFunc"}},
      {{CallKind::kernel_launch}, {"Launch", "ExtLaunch", "ExtModuleLaunch", "ModuleLaunch"}},
      {{CallKind::graph_launch}, {"GraphLaunch"}},
      {{CallKind::copy, format::call_synchronous}, {"Memcpy"}},
      {{CallKind::copy}, {"MemPrefetch", "MemDiscardAndPrefetch", "MemBatchDecompress"}},
      {{CallKind::memset, format::call_synchronous}, {"Memset"}},
      {{CallKind::host_function},
       {"StreamAddCallback", "StreamWaitValue", "StreamWriteValue", "StreamBatchMemOp",
        "SignalExternalSemaphores", "WaitExternalSemaphores"}},
      {{CallKind::context_wait}, {"DeviceSynchronize", "ThreadSynchronize", "CtxSynchronize"}},
      {{CallKind::stream_wait}, {"StreamSynchronize"}},
      {{CallKind::stream_wait, format::call_query}, {"StreamQuery"}},
      {{CallKind::event_wait}, {"EventSynchronize"}},
      {{CallKind::event_wait, format::call_query}, {"EventQuery"}},
      {{CallKind::event_record}, {"EventRecord"}},
      {{CallKind::stream_wait_event}, {"StreamWaitEvent"}},
      {{.capture = CaptureEdge::begin}, {"StreamBeginCapture"}},
      {{.capture = CaptureEdge::end}, {"StreamEndCapture"}},
      {{CallKind::stream_create}, {"StreamCreate", "GreenCtxStreamCreate"}},
      {{CallKind::allocate},
       {"Malloc", "HostAlloc", "HostMalloc", "HostRegister", "MemAlloc", "MemHostAlloc",
        "MemHostRegister", "MemCreate", "MemMap", "ArrayCreate", "Array3DCreate",
        "MipmappedArrayCreate"}},
      {{CallKind::release},
       {"Free", "HostFree", "HostUnregister", "MemFree", "MemHostUnregister", "MemRelease",
        "MemUnmap", "ArrayDestroy", "MipmappedArrayDestroy"}},
      {{CallKind::module_load}, {"ModuleLoad", "LibraryLoad", "FuncLoad"}},
      {{CallKind::initialize},
       {"Init", "CtxCreate", "CtxDestroy", "DevicePrimaryCtxRetain", "DevicePrimaryCtxRelease",
        "DevicePrimaryCtxReset", "DeviceReset", "ThreadExit"}},
      {{CallKind::profiler_start}, {"ProfilerStart"}},
      {{CallKind::profiler_stop}, {"ProfilerStop"}},
  };
  for (const auto& [meaning, beginnings] : families) {
    if (std::ranges::any_of(beginnings,
                            [function](auto each) { return function.starts_with(each); })) {
      return meaning;
    }
  }
  return {.is_bystander = true};
}

}  // namespace

std::string_view plain_api_name(std::string_view name) {
  return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

ApiMeaning api_meaning(std::string_view name) {
  for (const std::string_view library : {"cuda", "cu", "hip"}) {
    if (!name.starts_with(library)) {
      continue;
    }
    ApiMeaning meaning = meaning_of_function(name.substr(library.size()));
    if (name.find("Async") != std::string_view::npos) {
      meaning.flags = 0;
    }
    meaning.is_driver = library == "cu";
    return meaning;
  }
  return {};
}

}  // namespace cuperturb
