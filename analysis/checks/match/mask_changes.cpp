#include "analysis/checks/match/mask_changes.hpp"

#include <algorithm>

namespace cuperturb {
namespace {

/// One role's masks, in each run of an arm that has the role.
using RoleInRuns = std::vector<const MaskUses*>;

RoleInRuns role_in(const Runs& runs, const ThreadRole& role) {
  RoleInRuns found;
  for (const Sample* run : runs) {
    if (const auto uses = run->masks.roles.find(role); uses != run->masks.roles.end()) {
      found.push_back(&uses->second);
    }
  }
  return found;
}

/// Libraries survey the machine by visiting each CPU for a moment, and such a visit is no match for
/// a mask that stays. A program that pins itself to wherever it happens to run differs in every
/// run, so only the sizes of its masks can be compared.
bool ever_has(const RoleInRuns& runs, const CpuSet& mask, const MaskUse& use, bool by_size) {
  return std::ranges::any_of(runs, [&](const MaskUses* uses) {
    return std::ranges::any_of(*uses, [&](const auto& entry) {
      return (by_size ? entry.first.size() == mask.size() : entry.first == mask) &&
             (entry.second.kept_to_the_end || !use.kept_to_the_end);
    });
  });
}

/// The change, if some run in `these` has a mask that no run in `others` has.
MaskChange only_in(const RoleInRuns& these, const RoleInRuns& others, bool by_size) {
  MaskChange change{.instead = &usual_mask(*others.front())};
  for (const MaskUses* uses : these) {
    // Of several, the one that is held longest matters most.
    const MaskUses::value_type* novel = nullptr;
    for (const auto& entry : *uses) {
      if (entry.second.deliberate &&
          (novel == nullptr || entry.second.total > novel->second.total) &&
          !ever_has(others, entry.first, entry.second, by_size)) {
        novel = &entry;
      }
    }
    if (novel != nullptr) {
      ++change.hits;
      change.mask = &novel->first;
      change.use = &novel->second;
    }
  }
  return change;
}

bool same_in_every_run(const RoleInRuns& runs) {
  return std::ranges::all_of(
      runs, [&runs](const MaskUses* run) { return only_in(runs, {run}, false).hits == 0; });
}

}  // namespace

const CpuSet& usual_mask(const MaskUses& uses) {
  return std::ranges::max_element(uses, {}, [](auto& use) { return use.second.longest; })->first;
}

std::vector<MaskChange> find_mask_changes(const Arms& arms) {
  std::map<ThreadRole, const ThreadRole*> roles;
  for (const Sample* run : arms.baselines) {
    for (const auto& [role, uses] : run->masks.roles) {
      roles.emplace(role, &role);
    }
  }
  // A run that failed may not have got as far as setting a mask, or putting one back.
  Runs finished = arms.attempts;
  std::erase_if(finished, [](const Sample* run) { return !run->succeeded(); });

  std::vector<MaskChange> changes;
  for (const auto& [role, stored_role] : roles) {
    const RoleInRuns baseline = role_in(arms.baselines, role);
    const RoleInRuns profiled = role_in(finished, role);
    if (profiled.empty()) {
      continue;
    }
    const bool by_size = !same_in_every_run(baseline);
    MaskChange change = only_in(profiled, baseline, by_size);
    change.gained = change.hits > 0;
    if (!change.gained) {
      change = only_in(baseline, profiled, by_size);
    }
    if (change.hits > 0) {
      change.role = stored_role;
      changes.push_back(change);
    }
  }
  std::ranges::stable_sort(changes, std::greater{}, [](const MaskChange& change) {
    return std::tuple(change.hits, change.gained, -change.use->first_at, change.role->is_main());
  });
  return changes;
}

}  // namespace cuperturb
