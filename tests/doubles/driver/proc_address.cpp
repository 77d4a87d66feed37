// cuGetProcAddress, through which the CUDA runtime finds everything else.
#include <string_view>
#include <vector>

#include "tests/doubles/driver/entry_points.hpp"

namespace {

struct Offer {
  std::string_view name;
  void* function;
  int since_version = 0;
  bool per_thread = false;
};

// cuda.h turns the second `name` into its newest version, and leaves the quoted one alone.
#define OFFER(name) \
  { #name, reinterpret_cast < void*>(&(name)) }
#define OFFER_SINCE(name, version) \
  { #name, reinterpret_cast < void*>(&name##_v2), version }
#define OFFER_PER_THREAD(name) \
  { #name, reinterpret_cast < void*>(&name##_ptsz), 7000, true }

/// Of those that fit a request, the last wins.
const std::vector<Offer>& offers() {
  static const auto& all = *new std::vector<Offer>{
      OFFER(cuGetProcAddress),
      OFFER_SINCE(cuGetProcAddress, 12000),
      OFFER(cuInit),
      OFFER(cuDriverGetVersion),
      OFFER(cuDeviceGetCount),
      OFFER(cuDeviceGet),
      OFFER(cuDeviceGetName),
      OFFER(cuDevicePrimaryCtxRetain),
      OFFER(cuDevicePrimaryCtxRelease),
      OFFER(cuCtxSetCurrent),
      OFFER(cuCtxGetCurrent),
      OFFER(cuCtxSynchronize),
      OFFER_SINCE(cuCtxSynchronize, 13000),
      OFFER(cuProfilerStart),
      OFFER(cuProfilerStop),
      OFFER(cuStreamCreate),
      OFFER(cuStreamDestroy),
      OFFER(cuStreamSynchronize),
      OFFER_PER_THREAD(cuStreamSynchronize),
      OFFER(cuStreamQuery),
      OFFER_PER_THREAD(cuStreamQuery),
      OFFER(cuStreamWaitEvent),
      OFFER(cuEventCreate),
      OFFER(cuEventDestroy),
      OFFER(cuEventRecord),
      OFFER_PER_THREAD(cuEventRecord),
      OFFER(cuEventSynchronize),
      OFFER(cuEventQuery),
      OFFER(cuStreamBeginCapture),
      OFFER(cuStreamEndCapture),
      OFFER(cuStreamIsCapturing),
      OFFER(cuThreadExchangeStreamCaptureMode),
      OFFER(cuMemAlloc),
      OFFER(cuMemFree),
      OFFER(cuMemHostAlloc),
      OFFER(cuMemFreeHost),
      OFFER(cuMemHostGetDevicePointer),
      OFFER(cuMemcpyHtoD),
      OFFER(cuMemcpyDtoH),
      OFFER(cuMemcpyHtoDAsync),
      OFFER(cuMemcpyDtoHAsync),
      OFFER(cuMemcpyDtoDAsync),
      OFFER(cuMemsetD8Async),
      OFFER(cuModuleLoadData),
      OFFER(cuModuleUnload),
      OFFER(cuModuleGetFunction),
      OFFER(cuLibraryGetKernel),
      OFFER(cuKernelGetFunction),
      OFFER(cuFuncGetName),
      OFFER(cuLaunchKernel),
      OFFER_PER_THREAD(cuLaunchKernel),
      OFFER(cuGraphInstantiateWithFlags),
      OFFER(cuGraphDestroy),
      OFFER(cuGraphExecDestroy),
      OFFER(cuGraphLaunch),
      OFFER_PER_THREAD(cuGraphLaunch),
  };
  return all;
}

}  // namespace

CUresult cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags) {
  const bool per_thread = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  *function = nullptr;
  for (const Offer& offer : offers()) {
    if (offer.name == symbol && offer.since_version <= version &&
        (per_thread || !offer.per_thread)) {
      *function = offer.function;
    }
  }
  return *function == nullptr ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuGetProcAddress_v2(const char* symbol, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  const bool found = cuGetProcAddress(symbol, function, version, flags) == CUDA_SUCCESS;
  if (status != nullptr) {
    *status = found ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  }
  return CUDA_SUCCESS;
}
