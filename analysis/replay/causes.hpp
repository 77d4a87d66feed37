// A cause is one file in causes/ with a CauseRule, and one line in causes/registry.def.
#pragma once

#include <map>
#include <optional>

#include "analysis/model/blocking.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/replay/simulator.hpp"

namespace cuperturb {

struct CauseRule {
  CauseKind kind;

  std::optional<Cost> (*cost_in)(const DependencyGraph&);
  CauseWording wording;
};

#define CUPERTURB_CAUSE(name) extern const CauseRule name##_rule;
#include "analysis/replay/causes/registry.def"
#undef CUPERTURB_CAUSE

const CauseRule& cause_rule(CauseKind kind);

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

}  // namespace cuperturb
