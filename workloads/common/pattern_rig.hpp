// What the memory benchmarks share: one stream, a log, and arrays that are checked on the device,
// since they are too large to bring back in passing.
#pragma once

#include "workloads/common/failure.hpp"
#include "workloads/common/phase.hpp"
#include "workloads/kernels/pattern.hpp"

namespace cuperturb::workloads {

class PatternRig {
 public:
  /// `launches` counts one for each `create_array` and `read` too.
  explicit PatternRig(std::size_t launches) : log_(launches) {
    clear(mismatch_, 1);
    // The stream does not wait for the default stream, where the log and the flag were prepared.
    wait_for_device();
  }

  [[nodiscard]] cudaStream_t stream() const { return streams_.front().get(); }
  KernelLog& log() { return log_; }

  /// The pattern is written from the front, which is therefore the first to leave the cache.
  template <typename T>
  DeviceArray<T> create_array(std::size_t count) {
    DeviceArray<T> array = allocate_on_device<T>(count);
    log_.launch(launch_write_pattern<T>, stream(), grid_, array.get(), count);
    return array;
  }

  /// Launches a kernel in which `lanes` lanes of each warp compare `arrays` with the pattern.
  template <typename... T>
  void read(std::size_t count, unsigned lanes, const DeviceArray<T>&... arrays) {
    const auto launcher = [&](cudaStream_t on, KernelSlot slot) {
      launch_read_pattern<T...>(on, grid_, {count, lanes, mismatch_.get()}, slot, arrays.get()...);
    };
    log_.launch(launcher, stream());
  }

  /// Waits for the reads, and throws a `Failure` if one of them saw a wrong value.
  void check_reads() const {
    wait_for_device();
    if (download(mismatch_, 1).front() != 0) {
      throw Failure("wrong result: an array does not hold what was written to it");
    }
  }

 private:
  Grid grid_ = full_pattern_grid();
  std::vector<Stream> streams_ = create_streams(1);
  DeviceArray<unsigned> mismatch_ = allocate_on_device<unsigned>(1);
  KernelLog log_;
};

}  // namespace cuperturb::workloads
