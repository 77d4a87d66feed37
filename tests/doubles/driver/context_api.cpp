// Initialization, the one device and its one context.
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "tests/doubles/driver/entry_points.hpp"
#include "tests/doubles/driver/simulated_gpu.hpp"

using cuperturb::doubles::gpu;
using cuperturb::doubles::ObservedCall;

namespace {

thread_local CUcontext current_context = nullptr;

void load_injection() {
  const char* const path = std::getenv("CUDA_INJECTION64_PATH");
  void* const library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (void* const entry = library == nullptr ? nullptr : dlsym(library, "InitializeInjection")) {
    reinterpret_cast<int (*)()>(entry)();
  }
}

}  // namespace

CUresult cuInit(unsigned flags) {
  static std::atomic_flag initialized;
  if (!initialized.test_and_set()) {
    load_injection();
  }
  const ObservedCall call(__func__, flags);
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  const ObservedCall call(__func__, version);
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  const ObservedCall call(__func__, count);
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  const ObservedCall call(__func__, device, ordinal);
  *device = 0;
  return ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  const ObservedCall call(__func__, name, length, device);
  std::snprintf(name, length, "Simulated GPU");
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  const ObservedCall call(__func__, context, device);
  *context = reinterpret_cast<CUcontext>(&gpu());
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  const ObservedCall call(__func__, device);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  const ObservedCall call(__func__, context);
  current_context = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  const ObservedCall call(__func__, context);
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult cuProfilerStart() {
  const ObservedCall call(__func__);
  return CUDA_SUCCESS;
}

CUresult cuProfilerStop() {
  const ObservedCall call(__func__);
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  const ObservedCall call(__func__);
  gpu().wait_until(gpu().end_of_all_work());
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  const ObservedCall call(__func__, context);
  gpu().wait_until(gpu().end_of_all_work());
  return CUDA_SUCCESS;
}
