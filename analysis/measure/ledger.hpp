// A run's totals for each kernel and launch shape, stream, driver call and NVTX range.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/measure/places.hpp"
#include "analysis/measure/work_links.hpp"

namespace cuperturb {

struct Subject {
  Scope scope = Scope::kernel;
  std::string name;  ///< Of a kernel, its symbol.
  std::uint64_t shape = 0;

  bool operator<(const Subject& other) const {
    return std::tie(scope, name, shape) < std::tie(other.scope, other.name, other.shape);
  }
};

struct Total {
  double count = 0;
  double ns = 0;

  void add(double duration_ns, double times = 1) {
    count += times;
    ns += duration_ns;
  }
  [[nodiscard]] double mean_ns() const { return ns / count; }
};

struct Account {
  Total calls;
  Total on_gpu;
  /// Of the same kernel in other shapes, before it first ran in this one.
  std::uint64_t earlier_launches = 0;
};

using Ledger = std::map<Subject, Account>;

/// Enters one process. `gpu` is null if it was not traced.
void enter_process(Ledger& ledger, const Timeline& host, const Timeline* gpu,
                   const std::vector<Burst>& bursts, const Places& places);
/// The same for a process whose calls and work are in one timeline.
void enter_process(Ledger& ledger, const Timeline& traced, const WorkLinks& links,
                   const Places& places);

}  // namespace cuperturb
