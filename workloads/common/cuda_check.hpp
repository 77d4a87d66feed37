// Turns the CUDA runtime's statuses into exceptions.
#pragma once

#include <cuda_runtime_api.h>

namespace cuperturb::workloads {

/// Throws a `Failure` that reads "cannot <action>: <reason>" unless `status` is a success.
void check(cudaError_t status, const char* action);

/// Creates the context, or throws a `Failure` with the status `no_gpu` if there is none to be had.
void open_gpu();

int device_attribute(cudaDeviceAttr attribute);

}  // namespace cuperturb::workloads
