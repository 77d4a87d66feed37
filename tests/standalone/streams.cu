// An ordinary CUDA program that knows nothing of cuperturb: no NVTX, no warm-up, no device clock.
//
//   nvcc streams.cu -o streams
//   ./streams kernels    small kernels side by side on four streams
//   ./streams copies     kernels that fill the GPU, overlapped with copies
#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int stream_count = 4;
constexpr int iterations = 10;
constexpr int block_size = 256;

// Exact while the sums stay below 2^24.
__global__ void count_up(float* values, int steps) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  float value = values[index];
  for (int step = 0; step < steps; ++step) {
    value += 1.0F;
  }
  values[index] = value;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    const bool no_gpu = status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
                        status == cudaErrorStubLibrary;
    std::exit(no_gpu ? 77 : 1);
  }
}

int main(int argc, char** argv) {
  const bool copies = argc == 2 && std::strcmp(argv[1], "copies") == 0;
  const bool kernels = argc == 2 && std::strcmp(argv[1], "kernels") == 0;
  if (!copies && !kernels) {
    std::fprintf(stderr, "usage: streams kernels|copies\n");
    return 2;
  }
  const unsigned blocks = copies ? 16384 : 1;
  const int steps = copies ? 2000 : 1000000;
  const size_t chunk = size_t{blocks} * block_size;
  const size_t chunk_bytes = chunk * sizeof(float);
  const size_t total_bytes = stream_count * chunk_bytes;

  float* device = nullptr;
  float* pinned = nullptr;
  cudaStream_t streams[stream_count];
  check(cudaMalloc(&device, total_bytes));
  check(cudaMallocHost(&pinned, total_bytes));
  for (cudaStream_t& stream : streams) {
    check(cudaStreamCreate(&stream));
  }
  std::vector<float> result(stream_count * chunk);
  check(cudaMemset(device, 0, total_bytes));

  for (int iteration = 0; iteration < iterations; ++iteration) {
    const auto begin = std::chrono::steady_clock::now();
    for (int i = 0; i < stream_count; ++i) {
      count_up<<<blocks, block_size, 0, streams[i]>>>(device + i * chunk, steps);
    }
    check(cudaGetLastError());
    for (int i = 0; copies && i < stream_count; ++i) {
      check(cudaMemcpyAsync(pinned + i * chunk, device + i * chunk, chunk_bytes,
                            cudaMemcpyDeviceToHost, streams[i]));
    }
    check(cudaDeviceSynchronize());
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - begin;
    std::printf("iteration %d: %.3f ms\n", iteration, took.count());
  }

  check(cudaMemcpy(result.data(), device, total_bytes, cudaMemcpyDeviceToHost));
  const auto expected = static_cast<float>(iterations * steps);
  for (size_t i = 0; i < result.size(); ++i) {
    if (result[i] != expected || (copies && pinned[i] != expected)) {
      std::fprintf(stderr, "wrong value at %zu\n", i);
      return 1;
    }
  }

  for (cudaStream_t stream : streams) {
    check(cudaStreamDestroy(stream));
  }
  check(cudaFreeHost(pinned));
  check(cudaFree(device));
  return 0;
}
