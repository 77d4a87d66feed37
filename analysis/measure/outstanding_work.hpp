#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "analysis/model/calls.hpp"

namespace cuperturb {

/// Follows CUDA's ordering rules through a process's calls to tell when the host has waited for
/// everything that it submitted. In doubt it says "not yet", which only makes bursts longer.
class OutstandingWork {
 public:
  /// Takes the program's own successful calls, in order.
  void apply(const HostCall& call);

  /// Takes all of it to have ended.
  void forget() { unfinished_.clear(); }

  [[nodiscard]] bool empty() const { return unfinished_.empty(); }

 private:
  /// For each stream, the number of the last submit that is known to come before.
  using Predecessors = std::map<std::uint64_t, std::uint64_t>;

  /// What the next thing on the call's stream runs after.
  Predecessors& position_of(const HostCall& call);
  void finish(const Predecessors& done);

  std::uint64_t submits_ = 0;
  Predecessors unfinished_;
  std::map<std::uint64_t, Predecessors> streams_;
  std::map<std::uint64_t, Predecessors> events_;
  std::set<std::uint64_t> blocking_streams_;
};

}  // namespace cuperturb
