#include "analysis/read/profiles/api_names.hpp"

#include <algorithm>
#include <array>
#include <span>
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
      {{CallKind::context_wait},
       {"DeviceSynchronize", "ThreadSynchronize", "CtxSynchronize", "ExecutionCtxSynchronize"}},
      {{CallKind::stream_wait}, {"StreamSynchronize"}},
      {{CallKind::stream_wait, format::call_query}, {"StreamQuery"}},
      {{CallKind::event_wait}, {"EventSynchronize"}},
      {{CallKind::event_wait, format::call_query}, {"EventQuery"}},
      {{CallKind::event_record},
       {"EventRecord", "CtxRecordEvent", "GreenCtxRecordEvent", "ExecutionCtxRecordEvent"}},
      {{CallKind::stream_wait_event},
       {"StreamWaitEvent", "CtxWaitEvent", "GreenCtxWaitEvent", "ExecutionCtxWaitEvent"}},
      {{.capture = CaptureEdge::begin}, {"StreamBeginCapture"}},
      {{.capture = CaptureEdge::end}, {"StreamEndCapture"}},
      {{CallKind::stream_create},
       {"StreamCreate", "GreenCtxStreamCreate", "ExecutionCtxStreamCreate"}},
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
        "DevicePrimaryCtxReset", "DeviceReset", "ThreadExit", "ExecutionCtxDestroy"}},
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

struct NumberedFunction {
  const char* name;
  /// One for each of its versions, and for their twins for per-thread default streams.
  std::array<std::uint16_t, 4> callback_ids;
};

// Up to CUDA 11.8. A test checks them against CUPTI's headers.
// clang-format off
constexpr auto numbered_runtime_functions = std::to_array<NumberedFunction>({
    {"cudaLaunch", {13, 213}}, {"cudaMalloc", {20}}, {"cudaMallocPitch", {21}}, {"cudaFree", {22}},
    {"cudaMallocArray", {23}}, {"cudaFreeArray", {24}}, {"cudaMallocHost", {25}},
    {"cudaFreeHost", {26}}, {"cudaHostAlloc", {27}}, {"cudaMemcpy", {31, 215}},
    {"cudaMemcpy2D", {32, 216}}, {"cudaMemcpyToArray", {33, 217}},
    {"cudaMemcpy2DToArray", {34, 218}}, {"cudaMemcpyFromArray", {35, 219}},
    {"cudaMemcpy2DFromArray", {36, 220}}, {"cudaMemcpyArrayToArray", {37, 221}},
    {"cudaMemcpy2DArrayToArray", {38, 222}}, {"cudaMemcpyToSymbol", {39, 223}},
    {"cudaMemcpyFromSymbol", {40, 224}}, {"cudaMemcpyAsync", {41, 225}},
    {"cudaMemcpyToArrayAsync", {42, 226}}, {"cudaMemcpyFromArrayAsync", {43, 227}},
    {"cudaMemcpy2DAsync", {44, 228}}, {"cudaMemcpy2DToArrayAsync", {45, 229}},
    {"cudaMemcpy2DFromArrayAsync", {46, 230}}, {"cudaMemcpyToSymbolAsync", {47, 231}},
    {"cudaMemcpyFromSymbolAsync", {48, 232}}, {"cudaMemset", {49, 233}},
    {"cudaMemset2D", {50, 234}}, {"cudaMemsetAsync", {51, 235}}, {"cudaMemset2DAsync", {52, 236}},
    {"cudaThreadExit", {123}}, {"cudaThreadSynchronize", {126}}, {"cudaStreamCreate", {129}},
    {"cudaStreamSynchronize", {131, 239}}, {"cudaStreamQuery", {132, 240}},
    {"cudaEventRecord", {135, 242}}, {"cudaEventSynchronize", {137}}, {"cudaEventQuery", {138}},
    {"cudaMalloc3D", {140}}, {"cudaMalloc3DArray", {141}}, {"cudaMemset3D", {142, 243}},
    {"cudaMemset3DAsync", {143, 244}}, {"cudaMemcpy3D", {144, 245}},
    {"cudaMemcpy3DAsync", {145, 246}}, {"cudaStreamWaitEvent", {147, 247}},
    {"cudaHostRegister", {152}}, {"cudaHostUnregister", {153}}, {"cudaMemcpyPeer", {160}},
    {"cudaMemcpyPeerAsync", {161}}, {"cudaMemcpy3DPeer", {162, 249}},
    {"cudaMemcpy3DPeerAsync", {163, 250}}, {"cudaDeviceReset", {164}},
    {"cudaDeviceSynchronize", {165}}, {"cudaProfilerStart", {171}}, {"cudaProfilerStop", {172}},
    {"cudaMallocMipmappedArray", {192}}, {"cudaFreeMipmappedArray", {194}},
    {"cudaStreamAddCallback", {197, 248}}, {"cudaStreamCreateWithFlags", {198}},
    {"cudaStreamCreateWithPriority", {202}}, {"cudaMallocManaged", {206}},
    {"cudaLaunchKernel", {211, 214}}, {"cudaMemPrefetchAsync", {252, 253}},
    {"cudaLaunchCooperativeKernel", {269, 270}}, {"cudaLaunchCooperativeKernelMultiDevice", {272}},
    {"cudaSignalExternalSemaphoresAsync", {279, 280, 393, 394}},
    {"cudaWaitExternalSemaphoresAsync", {281, 282, 395, 396}}, {"cudaLaunchHostFunc", {284, 285}},
    {"cudaGraphLaunch", {311, 312}}, {"cudaStreamBeginCapture", {315, 316}},
    {"cudaStreamEndCapture", {319, 320}}, {"cudaEventRecordWithFlags", {370, 371}},
    {"cudaMallocAsync", {373, 374}}, {"cudaFreeAsync", {375, 376}},
    {"cudaMallocFromPoolAsync", {391, 392}}, {"cudaLaunchKernelExC", {430, 431}},
});

constexpr auto numbered_driver_functions = std::to_array<NumberedFunction>({
    {"cuInit", {1}}, {"cuCtxCreate", {10, 235, 645}}, {"cuCtxDestroy", {11, 322}},
    {"cuCtxSynchronize", {17}}, {"cuModuleLoad", {18}}, {"cuModuleLoadData", {19}},
    {"cuModuleLoadDataEx", {20}}, {"cuModuleLoadFatBinary", {21}}, {"cuMemAlloc", {29, 243}},
    {"cuMemAllocPitch", {31, 244}}, {"cuMemFree", {33, 245}}, {"cuMemAllocHost", {37, 294}},
    {"cuMemFreeHost", {38}}, {"cuMemHostAlloc", {39, 271}}, {"cuMemcpyHtoD", {43, 276, 397}},
    {"cuMemcpyDtoH", {45, 278, 398}}, {"cuMemcpyDtoD", {47, 280, 399}},
    {"cuMemcpy2D", {56, 287, 405}}, {"cuMemcpy2DUnaligned", {57, 288, 406}},
    {"cuMemcpy3D", {58, 290, 407}}, {"cuMemcpyHtoDAsync", {60, 277, 421}},
    {"cuMemcpyDtoHAsync", {62, 279, 422}}, {"cuMemcpyDtoDAsync", {64, 281, 423}},
    {"cuMemcpy2DAsync", {68, 289, 424}}, {"cuMemcpy3DAsync", {69, 291, 425}},
    {"cuMemsetD8", {71, 249, 411}}, {"cuMemsetD16", {73, 250, 412}},
    {"cuMemsetD32", {75, 251, 413}}, {"cuMemsetD2D8", {77, 252, 414}},
    {"cuMemsetD2D16", {79, 253, 415}}, {"cuMemsetD2D32", {81, 254, 416}}, {"cuLaunch", {115}},
    {"cuLaunchGrid", {116}}, {"cuLaunchGridAsync", {117}}, {"cuEventRecord", {119, 441}},
    {"cuEventQuery", {120}}, {"cuEventSynchronize", {121}}, {"cuStreamCreate", {124}},
    {"cuStreamQuery", {125, 439}}, {"cuStreamSynchronize", {126, 440}},
    {"cuMemsetD8Async", {216, 428}}, {"cuMemsetD16Async", {218, 429}},
    {"cuMemsetD32Async", {220, 430}}, {"cuMemsetD2D8Async", {222, 431}},
    {"cuMemsetD2D16Async", {224, 432}}, {"cuMemsetD2D32Async", {226, 433}},
    {"cuMemcpy", {248, 305, 408}}, {"cuStreamWaitEvent", {295, 436}},
    {"cuMemHostRegister", {301, 379}}, {"cuMemHostUnregister", {302}},
    {"cuMemcpyAsync", {306, 418}}, {"cuLaunchKernel", {307, 442}}, {"cuProfilerStart", {308}},
    {"cuProfilerStop", {309}}, {"cuMemcpyPeer", {318, 409}}, {"cuMemcpyPeerAsync", {319, 426}},
    {"cuMemcpy3DPeer", {320, 410}}, {"cuMemcpy3DPeerAsync", {321, 427}},
    {"cuStreamAddCallback", {346, 437}}, {"cuStreamCreateWithPriority", {367}},
    {"cuMemAllocManaged", {371}}, {"cuDevicePrimaryCtxRetain", {386}},
    {"cuDevicePrimaryCtxRelease", {387, 544}}, {"cuDevicePrimaryCtxReset", {389, 545}},
    {"cuMemPrefetchAsync", {467, 468}}, {"cuLaunchCooperativeKernel", {477, 478}},
    {"cuLaunchCooperativeKernelMultiDevice", {480}}, {"cuStreamBeginCapture", {495, 496, 539, 540}},
    {"cuStreamEndCapture", {497, 498}}, {"cuGraphLaunch", {514, 515}},
    {"cuLaunchHostFunc", {527, 528}}, {"cuMemCreate", {549}}, {"cuMemRelease", {550}},
    {"cuMemMap", {551}}, {"cuMemUnmap", {552}}, {"cuEventRecordWithFlags", {587, 588}},
    {"cuMemAllocAsync", {598, 599}}, {"cuMemFreeAsync", {600, 601}},
    {"cuMemAllocFromPoolAsync", {611, 612}}, {"cuLaunchKernelEx", {652, 653}},
});
// clang-format on

std::string function_numbered(std::span<const NumberedFunction> functions, std::uint32_t id,
                              const char* library) {
  for (const auto& [name, ids] : functions) {
    if (id != 0 && std::ranges::count(ids, id) > 0) {
      return name;
    }
  }
  return library + (" function " + std::to_string(id));
}

}  // namespace

std::string runtime_function(std::uint32_t callback_id) {
  return function_numbered(numbered_runtime_functions, callback_id, "runtime");
}

std::string driver_function(std::uint32_t callback_id) {
  return function_numbered(numbered_driver_functions, callback_id, "driver");
}

std::string_view plain_api_name(std::string_view name) {
  return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

bool stays_on_device(std::string_view name) {
  // The 3D peer copy of the runtime has no host side, but that of the driver may.
  constexpr std::array marks{"DtoD", "DtoA", "AtoD", "AtoA", "MemcpyPeer", "cudaMemcpy3DPeer"};
  return std::ranges::any_of(marks, [name](auto mark) { return name.find(mark) != name.npos; });
}

ApiMeaning api_meaning(std::string_view name) {
  for (const std::string_view library : {"cuda", "cu", "hip"}) {
    if (!name.starts_with(library)) {
      continue;
    }
    ApiMeaning meaning = meaning_of_function(name.substr(library.size()));
    if (name.find("Async") != std::string_view::npos || stays_on_device(name)) {
      meaning.flags = 0;
    }
    meaning.is_driver = library == "cu";
    return meaning;
  }
  return {};
}

}  // namespace cuperturb
