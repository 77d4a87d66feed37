// Owners of streams, events and memory. Releases go unchecked: they fail only after an earlier
// error, which is the one to report.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "workloads/common/cuda_check.hpp"

namespace cuperturb::workloads {

template <auto release>
struct ReleaseWith {
  void operator()(auto* resource) const { release(resource); }
};

using Stream = std::unique_ptr<CUstream_st, ReleaseWith<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, ReleaseWith<cudaEventDestroy>>;

template <typename T>
using DeviceArray = std::unique_ptr<T[], ReleaseWith<cudaFree>>;

template <typename T>
using PinnedArray = std::unique_ptr<T[], ReleaseWith<cudaFreeHost>>;

/// Unless `flags` say otherwise, the streams do not synchronize with the default stream.
inline std::vector<Stream> create_streams(std::size_t count,
                                          unsigned flags = cudaStreamNonBlocking) {
  std::vector<Stream> streams(count);
  for (Stream& stream : streams) {
    cudaStream_t handle = nullptr;
    check(cudaStreamCreateWithFlags(&handle, flags), "create a stream");
    stream.reset(handle);
  }
  return streams;
}

inline Event create_untimed_event() {
  cudaEvent_t handle = nullptr;
  check(cudaEventCreateWithFlags(&handle, cudaEventDisableTiming), "create an event");
  return Event(handle);
}

template <typename T>
DeviceArray<T> allocate_on_device(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocate device memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <typename T>
PinnedArray<T> allocate_pinned(std::size_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)), "allocate pinned memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

/// The zeros are certain to be there only after the next wait, which `warm_up` begins with.
template <typename T>
void clear(const DeviceArray<T>& array, std::size_t count) {
  check(cudaMemset(array.get(), 0, count * sizeof(T)), "clear device memory");
}

template <typename T>
std::vector<T> download(const DeviceArray<T>& array, std::size_t count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), array.get(), count * sizeof(T), cudaMemcpyDeviceToHost),
        "copy results from the device");
  return values;
}

}  // namespace cuperturb::workloads
