#include "analysis/study/traces/trace_causes.hpp"

#include <algorithm>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/measure/work_collector.hpp"
#include "analysis/replay/burst_pricer.hpp"
#include "analysis/study/cause_ranking.hpp"

namespace cuperturb {
namespace {

/// The causes that cannot be looked for, each with what the trace lacks.
using BlindSpots = std::map<CauseKind, Reason>;

constexpr std::size_t default_work_queues = 8;

/// In a slice of a run, a kernel's first launch is seldom the program's first.
bool shows_first_launches(const Timeline& timeline) {
  bool has_submitted = false;
  const auto sets_up = [&has_submitted](const HostCall& call) {
    has_submitted |= is_submit(call);
    return call.kind == CallKind::initialize || call.kind == CallKind::stream_create ||
           (call.kind == CallKind::module_load && !has_submitted);
  };
  return std::ranges::any_of(timeline.calls, sets_up) ||
         std::ranges::any_of(timeline.overheads,
                             [&](auto& overhead) { return is_loading(overhead, timeline.names); });
}

bool has_more_streams_than_queues(const Timeline& timeline) {
  std::set<std::uint32_t> streams;
  return std::ranges::any_of(timeline.operations, [&streams](const Operation& operation) {
    return streams.insert(operation.stream).second && streams.size() > default_work_queues;
  });
}

BlindSpots blind_spots_of(const ProfiledProcess& process) {
  const Timeline& timeline = process.source.timeline;
  BlindSpots blind{{CauseKind::narrow_affinity, Reason::lacks_cpus}};
  const auto lacks = [&blind](Reason what, const std::vector<CauseKind>& kinds) {
    for (const CauseKind kind : kinds) {
      blind.try_emplace(kind, what);
    }
  };
  if (!process.has_bursts) {
    lacks(process.counts.submits_with_work > 0 ? Reason::lacks_one_clock : Reason::lacks_calls,
          all_cause_kinds());
    if (process.counts.returns.blocking() != Blocking::unknown) {
      blind.erase(CauseKind::launch_blocking);
    }
    return blind;
  }
  if (!timeline.can_tell.memory_kinds) {
    lacks(Reason::lacks_memory_kinds, {CauseKind::pageable_copy});
  }
  if (!shows_first_launches(timeline)) {
    lacks(Reason::lacks_start, {CauseKind::lazy_loading});
  }
  // Work that waits for room, or for the default stream, looks like work in a shared queue.
  if (!timeline.can_tell.launch_shapes ||
      std::ranges::none_of(timeline.devices, &Device::warps_per_multiprocessor)) {
    lacks(Reason::lacks_sizes,
          {CauseKind::gpu_full, CauseKind::gpu_underfilled, CauseKind::queue_limit});
  }
  if (timeline.stream_kinds.empty()) {
    lacks(Reason::lacks_stream_kinds, {CauseKind::default_stream});
    if (!has_more_streams_than_queues(timeline)) {
      lacks(Reason::lacks_stream_kinds, {CauseKind::queue_limit});
    }
  }
  return blind;
}

Message remark_on(const BlindSpots& blind) {
  std::map<Reason, std::vector<std::string>> by_lack;
  for (const auto& [kind, lack] : blind) {
    by_lack[lack].emplace_back(name_of(kind));
  }
  std::vector<Message> parts;
  parts.reserve(by_lack.size());
  for (const auto& [lack, kinds] : by_lack) {
    parts.emplace_back(lack, quotations(kinds));
  }
  return {Reason::causes_not_sought, parts};
}

class CauseSearch {
 public:
  explicit CauseSearch(const Profile& profile) : profile_(profile) {}

  void add(const ProfiledProcess& process, const Places& places) {
    BlindSpots blind = blind_spots_of(process);
    GpuWork work = process.has_bursts ? priced_work(process, places, blind) : GpuWork{};
    std::vector<PricedCause> causes = causes_in(work);
    if (!process.has_bursts && process.counts.returns.blocking() == Blocking::yes) {
      causes.push_back(blocking_by_lengths(process.trace, places));
    }
    for (PricedCause& cause : causes) {
      cause.rank = process.source.rank;
      const auto known = std::ranges::find(found_.causes, cause.kind, &PricedCause::kind);
      if (known == found_.causes.end()) {
        found_.causes.push_back(std::move(cause));
      } else if (cause.cost_ns > known->cost_ns) {
        *known = std::move(cause);
      }
    }
    blind_.merge(blind);
    if (&process == &profile_.processes().front()) {
      found_.work = std::move(work);
    }
  }

  TraceCauses finish() && {
    std::ranges::stable_sort(found_.causes, std::greater<>{}, &PricedCause::cost_ns);
    for (const PricedCause& cause : found_.causes) {
      blind_.erase(cause.kind);
    }
    if (unexplained_ns_ > thresholds.cause_share_of_burst * all_ns_) {
      found_.remarks.emplace_back(Reason::unexplained_waiting, unexplained_ns_ / all_ns_,
                                  Reason::whose_doing);
    }
    found_.remarks.push_back(remark_on(blind_));
    if (passed_over_ns_ > thresholds.cause_share_of_burst * all_ns_) {
      found_.remarks.emplace_back(Reason::bursts_passed_over, passed_over_ns_ / all_ns_);
    }
    return std::move(found_);
  }

 private:
  GpuWork priced_work(const ProfiledProcess& process, const Places& places,
                      const BlindSpots& blind) {
    WorkCollector collector;
    BurstPricer pricer(process.trace, places);
    GpuWork& measured = collector.work();
    measured.loops = measure_steps(process.trace, places, profile_.source().is_incomplete);
    measured.settled_at = end_of_warm_up(measured.loops);
    const auto add_burst = [&](Burst& burst) {
      collector.add_extent(burst);
      BurstGroup& group = collector.add_span(burst, places);
      if (!collector.add_settled(group, burst, measured.settled_at)) {
        return;
      }
      all_ns_ += static_cast<double>(burst.end - burst.begin);
      if (is_sound(burst) && !has_unseen_work(burst)) {
        const BurstPrice& price = pricer.price_of(burst);
        add_costs(group.costs, price.costs);
        unexplained_ns_ += price.unexplained_ns;
      } else {
        passed_over_ns_ += static_cast<double>(burst.end - burst.begin);
      }
    };
    for_each_burst(
        process.trace,
        {.by_gpu_work = true, .marks_first_uses = !blind.contains(CauseKind::lazy_loading)},
        add_burst);
    GpuWork work = std::move(collector).finish();
    for (auto& [key, group] : work.bursts) {
      std::erase_if(group.costs, [&blind](const auto& cost) { return blind.contains(cost.first); });
    }
    return work;
  }

  const Profile& profile_;
  TraceCauses found_;
  BlindSpots blind_;
  double all_ns_ = 0;
  double passed_over_ns_ = 0;
  double unexplained_ns_ = 0;
};

}  // namespace

TraceCauses find_causes(const Profile& profile, const std::deque<Places>& places) {
  if (profile.processes().empty()) {
    return {};
  }
  CauseSearch search(profile);
  for (std::size_t index = 0; index < places.size(); ++index) {
    search.add(profile.processes()[index], places[index]);
  }
  return std::move(search).finish();
}

}  // namespace cuperturb
