// The table of the CPUs that a run's threads were allowed.
#include <fmt/core.h>
#include <fmt/format.h>
#include <algorithm>

#include "analysis/report/views/views.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

/// The masks that one module gave the threads of a role for a while. Libraries visit every CPU in
/// turn, which would otherwise take a row for each.
struct PassingMasks {
  std::set<unsigned> cpus;
  std::set<std::uint32_t> threads;
  int count = 0;
  Nanoseconds longest = 0;
};

std::string threads_of(const ThreadRole& role, std::size_t count) {
  return role.is_main() ? "main thread of " + role.process
                        : counted(count, "thread") + " of " + role.module;
}

std::string remark_on(const PassingMasks& masks, const std::string& setter) {
  return fmt::format(
      "{} {}{}",
      masks.count > 1 ? fmt::format("{} masks in turn, each for up to", masks.count) : "for",
      duration_text(static_cast<double>(masks.longest)),
      setter.empty() ? "" : ", set by " + setter);
}

}  // namespace

std::vector<AffinityRow> affinity_rows(const std::string& arm, const ThreadMasks& masks) {
  std::vector<AffinityRow> rows;
  for (const auto& [role, uses] : masks.roles) {
    std::map<std::string, PassingMasks> by_setter;
    for (const auto& [mask, use] : uses) {
      if (use.kept_to_the_end) {
        rows.push_back({arm, threads_of(role, use.threads.size()), mask.cpus(), mask.to_list(),
                        use.setter.empty() ? "" : "set by " + use.setter});
      } else if (use.deliberate && !mask.empty()) {
        PassingMasks& passing = by_setter[use.setter];
        passing.cpus.insert(mask.cpus().begin(), mask.cpus().end());
        passing.threads.insert(use.threads.begin(), use.threads.end());
        passing.longest = std::max(passing.longest, use.longest);
        ++passing.count;
      }
    }
    for (const auto& [setter, passing] : by_setter) {
      const CpuSet all = CpuSet::from_list(fmt::format("{}", fmt::join(passing.cpus, ",")));
      rows.push_back({arm, threads_of(role, passing.threads.size()), all.cpus(), all.to_list(),
                      remark_on(passing, setter), true});
    }
  }
  return rows;
}

}  // namespace cuperturb
