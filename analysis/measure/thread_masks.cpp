// Which CPUs the program's threads were allowed.
#include <algorithm>

#include "analysis/measure/program.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

struct ThreadHistory {
  ThreadRole role;
  std::uint32_t id = 0;
  Nanoseconds end = 0;
  std::vector<AffinityChange> steps;  // Never empty.
};

/// The changes of all processes, oldest first: a wrapper may set the mask from outside.
std::vector<const AffinityChange*> all_changes(const Run& run) {
  std::vector<const AffinityChange*> changes;
  for (const ProcessTrace& trace : run.traces) {
    for (const AffinityChange& change : trace.affinity_changes) {
      changes.push_back(&change);
    }
  }
  std::ranges::stable_sort(changes, {}, &AffinityChange::time);
  return changes;
}

class HistoryBuilder {
 public:
  HistoryBuilder(const Run& run, const Program& program)
      : changes_(all_changes(run)), program_(program) {
    for (const AffinityChange* change : changes_) {
      by_mask_[change->allowed].push_back(change);
      set_masks_.emplace(change->target, change->allowed);
    }
  }

  std::vector<ThreadHistory> build() && {
    for (const ProcessTrace* trace : program_.witness_traces) {
      for (const ThreadStart& start : trace->threads) {
        begin_thread({base_name(trace->executable), start.module, start.routine_offset},
                     start.thread, {start.time, start.allowed},
                     trace->closed.value_or(program_.ended));
      }
    }
    for (const SampledProcess* process : program_.sampled) {
      for (const SampledThread& thread : process->threads) {
        begin_if_unwitnessed(*process, thread);
      }
    }
    for (const AffinityChange* change : changes_) {
      if (ThreadHistory* history = history_at(change->target, change->time)) {
        history->steps.push_back(*change);
      }
    }
    for (const SampledProcess* process : program_.sampled) {
      for (const SampledThread& thread : process->threads) {
        add_unexplained_samples(thread);
      }
    }
    return std::move(histories_);
  }

 private:
  void begin_thread(ThreadRole role, std::uint32_t id, const MaskSample& first, Nanoseconds end) {
    if (ThreadHistory* before_exec = history_at(id, first.time)) {
      before_exec->end = first.time;
    }
    by_id_.emplace(id, histories_.size());
    histories_.push_back(
        {std::move(role), id, end, {{first.time, id, origin_of(first), first.allowed}}});
  }

  /// Who set an inherited mask: whoever last set that very mask on any thread.
  [[nodiscard]] std::string origin_of(const MaskSample& mask) const {
    const auto alike = by_mask_.find(mask.allowed);
    if (alike == by_mask_.end()) {
      return "";
    }
    const auto later =
        std::ranges::upper_bound(alike->second, mask.time, {}, &AffinityChange::time);
    return later == alike->second.begin() ? "" : later[-1]->setter;
  }

  void begin_if_unwitnessed(const SampledProcess& process, const SampledThread& thread) {
    if (by_id_.contains(thread.id) || thread.masks.empty() || thread.last_seen < program_.began ||
        process.images.empty() || process.images.back().arguments.empty()) {
      return;
    }
    const SampledImage& image = process.images.back();
    MaskSample first = thread.masks.front();
    for (const MaskSample& mask : thread.masks) {
      if (mask.time <= image.first_seen) {
        first = {image.first_seen, mask.allowed};
      }
    }
    begin_thread({base_name(image.arguments.front()), thread.id == process.pid ? "" : thread.name},
                 thread.id, first, thread.last_seen);
  }

  /// A sampled mask that no call explains was set without libc, or from outside the run.
  void add_unexplained_samples(const SampledThread& thread) {
    for (const MaskSample& mask : thread.masks) {
      ThreadHistory* history = history_at(thread.id, mask.time);
      if (history == nullptr || set_masks_.contains({thread.id, mask.allowed})) {
        continue;
      }
      const auto later =
          std::ranges::find_if(history->steps, [&](auto& step) { return step.time > mask.time; });
      history->steps.insert(later, {mask.time, thread.id, "", mask.allowed});
    }
  }

  ThreadHistory* history_at(std::uint32_t id, Nanoseconds time) {
    ThreadHistory* found = nullptr;
    for (auto [entry, end] = by_id_.equal_range(id); entry != end; ++entry) {
      if (histories_[entry->second].steps.front().time <= time) {
        found = &histories_[entry->second];
      }
    }
    return found;
  }

  std::vector<const AffinityChange*> changes_;
  std::map<CpuSet, std::vector<const AffinityChange*>> by_mask_;
  std::set<std::pair<std::uint32_t, CpuSet>> set_masks_;  // with their threads
  const Program& program_;
  std::vector<ThreadHistory> histories_;
  std::multimap<std::uint32_t, std::size_t> by_id_;
};

void add_uses(ThreadHistory history, Nanoseconds program_began, MaskUses& uses) {
  auto& steps = history.steps;
  steps.erase(std::ranges::unique(steps, {}, &AffinityChange::allowed).begin(), steps.end());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const AffinityChange& step = steps[index];
    const bool is_last = index + 1 == steps.size();
    const Nanoseconds held = (is_last ? history.end : steps[index + 1].time) - step.time;
    const auto [entry, is_new] = uses.try_emplace(step.allowed);
    MaskUse& use = entry->second;
    // A mask that stays says more than an earlier, passing use of it.
    if (is_new || (is_last && !use.kept_to_the_end)) {
      const bool from_the_start = index == 0 && history.role.is_main();
      use.first_at = from_the_start ? 0 : std::max<Nanoseconds>(0, step.time - program_began);
      use.setter = step.setter;
    }
    use.threads.insert(history.id);
    use.longest = std::max(use.longest, held);
    use.total += held;
    use.is_inherited |= index == 0;
    use.kept_to_the_end |= is_last;
    use.deliberate |= index > 0 || is_last || history.role.is_main() || held > thresholds.mask_race;
  }
}

void add_counter(std::optional<double>& total, const std::optional<std::uint64_t>& count) {
  if (count) {
    total = total.value_or(0) + static_cast<double>(*count);
  }
}

}  // namespace

ThreadMasks thread_masks_of(const Run& run, const Program& program) {
  ThreadMasks masks;
  for (ThreadHistory& history : HistoryBuilder(run, program).build()) {
    MaskUses& uses = masks.roles[history.role];
    add_uses(std::move(history), program.began, uses);
  }
  for (const SampledProcess* process : program.sampled) {
    for (const SampledThread& thread : process->threads) {
      add_counter(masks.migrations, thread.migrations);
      add_counter(masks.involuntary_switches, thread.involuntary_switches);
    }
  }
  return masks;
}

}  // namespace cuperturb
