#include "workloads/common/pipeline.hpp"

#include <string>

#include "workloads/common/failure.hpp"
#include "workloads/kernels/accumulate.hpp"

namespace cuperturb::workloads {

Pipeline::Pipeline(std::span<Value> host, std::size_t chunks, Grid grid, KernelLog& log)
    : host_(host),
      chunk_size_(host.size() / chunks),
      grid_(grid),
      log_(log),
      passes_(chunks),
      device_(allocate_on_device<Value>(host.size())) {
  clear(device_, host.size());
}

void Pipeline::compute(std::size_t chunk, cudaStream_t stream, DeviceNs kernel_ns) {
  log_.launch(launch_accumulate, stream, grid_, device_.get() + chunk * chunk_size_, chunk_size_,
              kernel_ns);
  ++passes_[chunk];
}

void Pipeline::copy(std::size_t chunk, cudaStream_t stream) {
  const std::size_t offset = chunk * chunk_size_;
  check(cudaMemcpyAsync(host_.data() + offset, device_.get() + offset, chunk_size_ * sizeof(Value),
                        cudaMemcpyDeviceToHost, stream),
        "start a copy");
}

void Pipeline::check_results() const {
  for (std::size_t chunk = 0; chunk < passes_.size(); ++chunk) {
    for (std::size_t index = 0; index < chunk_size_; ++index) {
      if (host_[chunk * chunk_size_ + index] != accumulated_value(index, passes_[chunk])) {
        throw Failure("wrong result: value " + std::to_string(index) + " of chunk " +
                      std::to_string(chunk));
      }
    }
  }
}

}  // namespace cuperturb::workloads
