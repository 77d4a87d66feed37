#include "workloads/common/cuda_check.hpp"

#include <string>

#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw Failure(std::string("cannot ") + action + ": " + cudaGetErrorString(status));
  }
}

void open_gpu() {
  const cudaError_t status = cudaSetDevice(0);
  if (status == cudaErrorNoDevice) {
    throw Failure("no usable GPU: the NVIDIA driver shows none", ExitStatus::no_gpu);
  }
  if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary) {
    throw Failure("no usable GPU: the NVIDIA driver is missing, or too old for CUDA " +
                      std::to_string(CUDART_VERSION / 1000),
                  ExitStatus::no_gpu);
  }
  // A GPU that is present but broken must fail, or its tests would pass for skipped.
  check(status, "open the GPU");
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, 0), "read an attribute of the GPU");
  return value;
}

}  // namespace cuperturb::workloads
