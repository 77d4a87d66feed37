// Recognises the same kernels in two traces, however their tools spell them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/measure/ledger.hpp"
#include "analysis/measure/traced_bursts.hpp"
#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

/// The function's own name, without its type, scopes, template arguments and parameters.
std::string bare_kernel_name(const std::string& symbol);

/// What two pieces of work must have in common to be the same.
struct Likeness {
  bool whole_names = true;  ///< Else bare ones.
  bool amounts = true;      ///< Launch shapes and the sizes of transfers.

  [[nodiscard]] WorkSigner signer_for(const Timeline& timeline) const;
};

/// As much as both traces tell in the same way.
Likeness likeness_of(const Trace& one, const Trace& other);

/// Every run of one kernel.
struct KernelTally {
  const Operation* example = nullptr;
  const NameTable* names = nullptr;
  std::vector<double> durations;
  double total_ns = 0;
  double beside_others = 0;  ///< How many ran together with a kernel of another stream.
  Total calls;

  [[nodiscard]] double count() const { return static_cast<double>(durations.size()); }
  [[nodiscard]] double mean_ns() const { return total_ns / count(); }
  [[nodiscard]] Place place() const;
};

using KernelTallies = std::map<Signature, KernelTally>;

/// They point into the trace. If it has no kernel, its copies stand in.
KernelTallies tally_kernels(const Trace& trace, const Likeness& likeness);

double count_of(const KernelTallies& tallies);
double time_of(const KernelTallies& tallies);

/// From 0 to 1: how far both have the same kernels in the same proportions, whatever their lengths.
double similarity_of(const KernelTallies& one, const KernelTallies& other);

}  // namespace cuperturb
