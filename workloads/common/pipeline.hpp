// One chunk of data for each stream. A kernel updates a chunk, and a copy brings it to the host.
#pragma once

#include <cstdint>
#include <span>

#include "workloads/common/grid.hpp"
#include "workloads/common/kernel_log.hpp"

namespace cuperturb::workloads {

class Pipeline {
 public:
  using Value = std::uint32_t;

  /// `host` is split into `chunks` equal parts, and must outlive the pipeline.
  Pipeline(std::span<Value> host, std::size_t chunks, Grid grid, KernelLog& log);

  void compute(std::size_t chunk, cudaStream_t stream, DeviceNs kernel_ns);
  void copy(std::size_t chunk, cudaStream_t stream);

  /// Every kernel adds to what the last one left, so the final copies vouch for all of them.
  void check_results() const;

 private:
  std::span<Value> host_;
  std::size_t chunk_size_;
  Grid grid_;
  KernelLog& log_;
  std::vector<std::size_t> passes_;  ///< Over each chunk.
  DeviceArray<Value> device_;
};

}  // namespace cuperturb::workloads
