// A driver that only describes one GPU, whose abilities come from the environment.
#include <cuda.h>

#include <cstdlib>

CUresult cuInit(unsigned /*flags*/) {
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 1;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  const char* text = nullptr;
  if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) {
    text = "132";
  } else if (attribute == CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT) {
    text = std::getenv("COPY_ENGINES");
  } else if (attribute == CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS) {
    text = std::getenv("CONCURRENT_KERNELS");
  }
  *value = text != nullptr ? std::atoi(text) : 0;
  return text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
