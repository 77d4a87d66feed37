// Allocation, copies and memsets.
#include <cstdlib>

#include <map>
#include <mutex>
#include "tests/doubles/driver/entry_points.hpp"
#include "tests/doubles/driver/simulated_gpu.hpp"

using cuperturb::doubles::gpu;
using cuperturb::doubles::ObservedCall;
using cuperturb::format::CopyDirection;
using cuperturb::format::OperationKind;

namespace {

struct DeviceMemory {
  std::mutex mutex;
  std::map<CUdeviceptr, std::size_t> blocks;
};

DeviceMemory& device_memory() {
  static auto& memory = *new DeviceMemory;
  return memory;
}

bool is_on_device(CUdeviceptr address) {
  const std::scoped_lock lock(device_memory().mutex);
  return device_memory().blocks.contains(address);
}

CUresult allocate_host(void** address, std::size_t bytes) {
  *address = std::calloc(1, bytes);
  return *address == nullptr ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

/// Like the real driver, it waits for the device first.
CUresult release_host(void* address) {
  gpu().wait_until(gpu().end_of_all_work());
  std::free(address);
  return CUDA_SUCCESS;
}

CUresult transfer(const ObservedCall& call, CopyDirection direction, std::size_t bytes,
                  CUstream stream) {
  cuperturb::doubles::Work work;
  work.operation.kind =
      direction == CopyDirection::unknown ? OperationKind::memset : OperationKind::copy;
  work.operation.direction = direction;
  work.operation.bytes = bytes;
  work.duration_ns = 1 + bytes / cuperturb::doubles::copied_bytes_per_ns;
  gpu().submit(call, stream, work);
  return CUDA_SUCCESS;
}

CUresult transfer_and_wait(const ObservedCall& call, CopyDirection direction, std::size_t bytes) {
  transfer(call, direction, bytes, CU_STREAM_LEGACY);
  gpu().wait_until(gpu().end_of(CU_STREAM_LEGACY));
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  const ObservedCall call(__func__, address, bytes);
  void* memory = nullptr;
  const CUresult result = allocate_host(&memory, bytes);
  *address = reinterpret_cast<CUdeviceptr>(memory);
  const std::scoped_lock lock(device_memory().mutex);
  device_memory().blocks[*address] = bytes;
  return result;
}

CUresult cuMemFree(CUdeviceptr address) {
  const ObservedCall call(__func__, address);
  {
    const std::scoped_lock lock(device_memory().mutex);
    device_memory().blocks.erase(address);
  }
  return release_host(reinterpret_cast<void*>(address));
}

CUresult cuMemGetInfo(std::size_t* unused, std::size_t* total) {
  *unused = *total = std::size_t{80} << 30U;
  const std::scoped_lock lock(device_memory().mutex);
  for (const auto& [address, bytes] : device_memory().blocks) {
    *unused -= bytes;
  }
  return CUDA_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): as in cuda.h
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  for (unsigned index = 0; index < count; ++index) {
    const bool is_device =
        attributes[index] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE && is_on_device(address);
    *static_cast<unsigned*>(values[index]) = is_device ? CU_MEMORYTYPE_DEVICE : 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
  const ObservedCall call(__func__, to, from, bytes);
  if (is_on_device(to) && is_on_device(from)) {
    return transfer(call, CopyDirection::on_device, bytes, CU_STREAM_LEGACY);
  }
  return transfer_and_wait(
      call, is_on_device(to) ? CopyDirection::to_device : CopyDirection::to_host, bytes);
}

CUresult cuMemHostAlloc(void** address, std::size_t bytes, unsigned flags) {
  const ObservedCall call(__func__, address, bytes, flags);
  return allocate_host(address, bytes);
}

CUresult cuMemFreeHost(void* address) {
  const ObservedCall call(__func__, address);
  return release_host(address);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host, unsigned flags) {
  const ObservedCall call(__func__, address, host, flags);
  *address = reinterpret_cast<CUdeviceptr>(host);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  const ObservedCall call(__func__, to, from, bytes);
  return transfer_and_wait(call, CopyDirection::to_device, bytes);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  const ObservedCall call(__func__, to, from, bytes);
  return transfer_and_wait(call, CopyDirection::to_host, bytes);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream stream) {
  const ObservedCall call(__func__, to, from, bytes, stream);
  return transfer(call, CopyDirection::to_device, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  const ObservedCall call(__func__, to, from, bytes, stream);
  return transfer(call, CopyDirection::to_host, bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  const ObservedCall call(__func__, to, from, bytes, stream);
  return transfer(call, CopyDirection::on_device, bytes, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t bytes, CUstream stream) {
  const ObservedCall call(__func__, to, value, bytes, stream);
  return transfer(call, CopyDirection::unknown, bytes, stream);
}
