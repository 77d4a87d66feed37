// Pairs the figures, causes and checks of a workload that both sides measured.
#pragma once

#include <algorithm>

#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb {

/// Null if there is none.
template <typename Item>
const Item* item_named(const std::vector<Item>& items, const std::string& name) {
  const auto item = std::ranges::find(items, name, &Item::name);
  return item == items.end() ? nullptr : &*item;
}

/// Null if there is none.
const Series* series_like(const std::vector<Series>& all, Measure measure, const std::string& name);

/// Whether a hang or a crash is found under it.
[[nodiscard]] bool never_ends(const ProfilerResult& profiler);

/// `visits` are the BEFORE results that have it. Without timings, only structure is paired.
void pair_measured_workload(Pairing& pairing, std::vector<const WorkloadResult*> visits,
                            const WorkloadResult& after, bool with_timings);

}  // namespace cuperturb
