#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// Follows every descendant that this process gets from now on, and each of their threads.
class ProcessSampler {
 public:
  ProcessSampler();

  void sample();

  /// As of the last sample. Processes that have ended but were not yet waited for do not count.
  [[nodiscard]] const std::vector<std::uint32_t>& running() const { return running_; }
  /// Of the largest process.
  [[nodiscard]] std::uint64_t peak_memory_bytes() const { return peak_memory_bytes_; }
  [[nodiscard]] std::vector<SampledProcess> processes() const;

 private:
  void adopt_new_descendants(const std::vector<std::uint32_t>& pids, Nanoseconds now);
  /// Returns whether the process is still running.
  bool sample_process(SampledProcess& process, Nanoseconds now);

  std::vector<std::uint32_t> known_pids_;  // Of the whole machine, ascending.
  std::map<std::uint32_t, SampledProcess> followed_;
  std::vector<SampledProcess> ended_;
  std::vector<std::uint32_t> running_;
  std::uint64_t peak_memory_bytes_ = 0;
};

}  // namespace cuperturb
