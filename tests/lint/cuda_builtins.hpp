// What nvcc gives every .cu file unasked, declared for clang-tidy alone: older versions of clang
// cannot parse the Toolkit's device headers. Add a built-in here when a kernel first uses it.
#pragma once
// Keeps the project's naming rules away from NVIDIA's names.
#pragma clang system_header

#include <cuda_runtime.h>

// To a compiler that it does not know as CUDA's, the Toolkit defines these as nothing.
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;

__device__ unsigned atomicAdd(unsigned* address, unsigned value);
__device__ unsigned atomicMax(unsigned* address, unsigned value);
__device__ unsigned long long atomicMax(unsigned long long* address, unsigned long long value);
__device__ unsigned long long atomicMin(unsigned long long* address, unsigned long long value);

// Clang turns <<<...>>> into a call of one of these, depending on the Toolkit it finds.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                         cudaStream_t stream = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                cudaStream_t stream = nullptr);
