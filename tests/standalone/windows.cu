// An ordinary CUDA program that marks its middle third for a profiler, in both usual ways.
//
//   nvcc windows.cu -o windows
//   ./windows STEPS    each step: four small kernels on four streams, and an event after each
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstdlib>

constexpr int stream_count = 4;
constexpr int additions = 1000000;

__global__ void count_up(float* value) {
  float sum = *value;
  for (int step = 0; step < additions; ++step) {
    sum += 1.0F;
  }
  *value = sum;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

int main(int argc, char** argv) {
  const int steps = argc == 2 ? std::atoi(argv[1]) : 0;
  if (steps < 3) {
    std::fprintf(stderr, "usage: windows STEPS\n");
    return 2;
  }
  float* values = nullptr;
  cudaStream_t streams[stream_count];
  cudaEvent_t events[stream_count];
  check(cudaMalloc(&values, stream_count * sizeof(float)));
  for (int i = 0; i < stream_count; ++i) {
    check(cudaStreamCreate(&streams[i]));
    check(cudaEventCreateWithFlags(&events[i], cudaEventDisableTiming));
  }

  for (int step = 0; step < steps; ++step) {
    if (step == steps / 3) {
      check(cudaProfilerStart());
      nvtxRangePushA("middle");
    } else if (step == 2 * steps / 3) {
      nvtxRangePop();
      check(cudaProfilerStop());
    }
    for (int i = 0; i < stream_count; ++i) {
      count_up<<<1, 1, 0, streams[i]>>>(values + i);
      check(cudaEventRecord(events[i], streams[i]));
    }
    check(cudaDeviceSynchronize());
  }
  return 0;
}
