// A cause is one file in causes/ with a CauseRule, and one line in causes/registry.def.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "analysis/model/blocking.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/replay/gpu_use.hpp"
#include "analysis/replay/price.hpp"

namespace cuperturb {

struct CauseRule {
  CauseKind kind;

  /// By playing a burst again. Null for a cause that lies in no single burst.
  std::optional<Cost> (*cost_in)(const DependencyGraph&);
  CauseWording wording;
  /// Or from all of one trace, between its bursts too.
  std::optional<PricedCause> (*cost_in_trace)(const GpuUse&) = nullptr;
};

#define CUPERTURB_CAUSE(name) extern const CauseRule name##_rule;
#include "analysis/replay/causes/registry.def"
#undef CUPERTURB_CAUSE

const CauseRule& cause_rule(CauseKind kind);

/// Those that have a `cost_in_trace`, and take enough of it.
std::vector<PricedCause> causes_in(const GpuUse& use);

/// Whether the burst has work that is waited for in ways that the graph does not show.
[[nodiscard]] bool has_unseen_work(const Burst& burst);

Costs costs_in(const DependencyGraph& graph);

/// For repeats of one burst.
void add_costs(Costs& sums, const Costs& costs);

/// What a node would be spared by a host that takes no time between launches.
Saving saving_from_the_host(const DependencyGraph& graph, const Node& node);

/// Whether a tracer's record of overhead is one of loading a module or a kernel.
[[nodiscard]] bool is_loading(const NamedSpan& overhead, const NameTable& names);

/// For each node, whether the legacy default stream's rules held its work.
std::vector<bool> held_by_default_stream(const DependencyGraph& graph);

struct BurstPrice {
  Costs costs;
  /// What ready kernels lose by waiting for other streams, if no cause explains it.
  double unexplained_ns = 0;
};

/// Finds what causes cost in each burst of a trace, in a time that repeats do not add to.
/// Every burst is replayed until `exact_submits` submits have been. From then on a burst takes the
/// costs of an earlier one that has the same work and as many calls, and lasts as long to 2%.
class BurstPricer {
 public:
  static constexpr std::size_t exact_submits = 20'000;

  BurstPricer(const Trace& trace, const Places& places) : trace_(trace), places_(places) {}

  /// The result is valid until the next call.
  const BurstPrice& price_of(const Burst& burst);

 private:
  using Kind = std::tuple<Signature, bool, std::ptrdiff_t, int>;
  struct Replayed {
    std::vector<BurstPrice> prices;
    std::size_t times_asked = 0;
  };

  [[nodiscard]] BurstPrice replay(const Burst& burst) const;

  const Trace& trace_;
  const Places& places_;
  std::size_t replayed_submits_ = 0;
  BurstPrice last_exact_;
  std::map<Kind, Replayed> replayed_;
};

}  // namespace cuperturb
