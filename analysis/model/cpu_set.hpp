#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cuperturb {

/// "0-3,8", from ascending numbers.
std::string range_list(const std::vector<unsigned>& numbers);

/// The CPUs that a thread may run on.
class CpuSet {
 public:
  /// From the kernel's layout, where bit n stands for CPU n.
  static CpuSet from_mask(std::string_view bytes);
  /// From a list such as "0-3,8". Throws InputError.
  static CpuSet from_list(std::string_view list);

  [[nodiscard]] std::string to_list() const { return range_list(cpus_); }
  [[nodiscard]] std::size_t size() const { return cpus_.size(); }
  [[nodiscard]] bool empty() const { return cpus_.empty(); }
  [[nodiscard]] const std::vector<unsigned>& cpus() const { return cpus_; }

  bool operator==(const CpuSet&) const = default;
  bool operator<(const CpuSet& other) const { return cpus_ < other.cpus_; }

 private:
  std::vector<unsigned> cpus_;  // ascending
};

}  // namespace cuperturb
