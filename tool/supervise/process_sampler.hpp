#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// Follows every descendant that this process gets from now on, and each of their threads.
class ProcessSampler {
 public:
  ProcessSampler();

  void sample();
  /// This child, its process group and its descendants are listed, but not sampled.
  void set_apart(std::uint32_t child);
  /// Makes the next sample find a descendant whose parent ended just as it was asked for.
  void ask_everyone_again();

  /// As of the last sample. Processes that have ended but were not yet waited for do not count.
  [[nodiscard]] const std::vector<std::uint32_t>& running() const { return running_; }
  [[nodiscard]] const std::vector<std::uint32_t>& running_apart() const { return running_apart_; }
  /// The name of one that was then waiting to be given the terminal; else empty.
  [[nodiscard]] const std::string& wants_terminal() const { return wants_terminal_; }

  /// Of a running process, when it was first seen.
  [[nodiscard]] std::uint32_t parent_of(std::uint32_t pid) const;
  /// Whether it is set apart, or older than this sampler.
  [[nodiscard]] bool is_foreign(std::uint32_t pid) const;
  /// Of the largest process.
  [[nodiscard]] std::uint64_t peak_memory_bytes() const { return peak_memory_bytes_; }
  [[nodiscard]] std::vector<SampledProcess> processes() const;

 private:
  void adopt_new_descendants(const std::vector<std::uint32_t>& pids, Nanoseconds now);
  /// Returns whether the process is still running.
  bool sample_process(SampledProcess& process, Nanoseconds now);

  std::vector<std::uint32_t> known_pids_;  // Of the whole machine, ascending.
  std::vector<std::uint32_t> older_pids_;  // Those of them that were there at the start.
  std::uint32_t group_apart_ = 0;
  std::set<std::uint32_t> apart_;
  std::vector<std::uint32_t> running_apart_;
  std::map<std::uint32_t, SampledProcess> followed_;
  std::vector<SampledProcess> ended_;
  std::vector<std::uint32_t> running_;
  std::uint64_t peak_memory_bytes_ = 0;
  std::string wants_terminal_;
};

}  // namespace cuperturb
