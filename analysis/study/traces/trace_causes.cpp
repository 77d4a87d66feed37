#include "analysis/study/traces/trace_causes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/measure/outstanding_work.hpp"
#include "analysis/measure/traced_bursts.hpp"
#include "analysis/measure/work_collector.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/blocking_by_lengths.hpp"
#include "analysis/study/traces/burst_pricer.hpp"

namespace cuperturb {
namespace {

/// The causes that cannot be looked for, each with what the trace lacks.
using BlindSpots = std::map<CauseKind, std::string>;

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

BlindSpots blind_spots_of(const LinkedTimeline& process) {
  const Timeline& timeline = process.timeline;
  BlindSpots blind{{CauseKind::narrow_affinity, "the threads' CPUs"}};
  const auto lacks = [&blind](const char* what, const std::vector<CauseKind>& kinds) {
    for (const CauseKind kind : kinds) {
      blind.try_emplace(kind, what);
    }
  };
  if (!process.has_bursts) {
    lacks(process.census.submits_with_work > 0 ? "one clock for calls and GPU work" : "API calls",
          all_cause_kinds());
    if (process.census.blocking() != Blocking::unknown) {
      blind.erase(CauseKind::launch_blocking);
    }
    return blind;
  }
  if (!timeline.can_tell.memory_kinds) {
    lacks("the kinds of memory", {CauseKind::pageable_copy});
  }
  if (!shows_first_launches(timeline)) {
    lacks("the program's start", {CauseKind::lazy_loading});
  }
  // Work that waits for room, or for the default stream, looks like work in a shared queue.
  if (!timeline.can_tell.launch_shapes ||
      std::ranges::none_of(timeline.devices, &Device::warps_per_multiprocessor)) {
    lacks("the sizes of the kernels and the GPU",
          {CauseKind::gpu_full, CauseKind::gpu_underfilled, CauseKind::queue_limit});
  }
  if (timeline.stream_kinds.empty()) {
    lacks("the kinds of stream", {CauseKind::default_stream});
    if (!has_more_streams_than_queues(timeline)) {
      lacks("the kinds of stream", {CauseKind::queue_limit});
    }
  }
  return blind;
}

std::string blind_spots_text(const BlindSpots& blind) {
  std::map<std::string, std::vector<std::string_view>> by_lack;
  for (const auto& [kind, lack] : blind) {
    by_lack[lack].push_back(name_of(kind));
  }
  std::vector<std::string> parts;
  parts.reserve(by_lack.size());
  for (const auto& [lack, kinds] : by_lack) {
    parts.push_back(fmt::format("{} (no record of {})", fmt::join(kinds, ", "), lack));
  }
  return fmt::format("Causes that could not be looked for: {}.", fmt::join(parts, "; "));
}

/// Within one trace, a name's id stands for the name.
WorkSigner signer_within(const Timeline& timeline) {
  return {timeline, [](NameId name) { return Signature{name}; }, true};
}

class CauseSearch {
 public:
  explicit CauseSearch(const Trace& trace) : trace_(trace) {}

  void add(const LinkedTimeline& process, const Places& places) {
    BlindSpots blind = blind_spots_of(process);
    GpuWork work = process.has_bursts ? priced_work(process, places, blind) : GpuWork{};
    std::vector<Cause> causes = causes_in(work, trace_.command(), trace_.profiler());
    if (!process.has_bursts && process.census.blocking() == Blocking::yes) {
      causes.push_back(blocking_by_lengths(trace_, process, places));
    }
    for (Cause& cause : causes) {
      cause.rank = process.process.rank;
      const auto known = std::ranges::find(found_.causes, cause.kind, &Cause::kind);
      if (known == found_.causes.end()) {
        found_.causes.push_back(std::move(cause));
      } else if (cause.cost_ns > known->cost_ns) {
        *known = std::move(cause);
      }
    }
    blind_.merge(blind);
    if (&process == &trace_.processes().front()) {
      found_.work = std::move(work);
    }
  }

  TraceCauses finish() && {
    std::ranges::stable_sort(found_.causes, std::greater<>{}, &Cause::cost_ns);
    for (const Cause& cause : found_.causes) {
      blind_.erase(cause.kind);
    }
    if (unexplained_ns_ > least_share_of_a_burst * all_ns_) {
      found_.remarks.push_back(fmt::format(
          "Kernels that are ready wait for other streams, which costs {} of the bursts' time, and "
          "no cause that was looked for explains it. {}",
          share_text(unexplained_ns_ / all_ns_),
          settling_advice(trace_.command(), trace_.profiler())));
    }
    found_.remarks.push_back(blind_spots_text(blind_));
    if (passed_over_ns_ > least_share_of_a_burst * all_ns_) {
      found_.remarks.push_back(fmt::format(
          "No cause could be looked for in {} of the bursts' time, where calls and GPU work do not "
          "match.",
          share_text(passed_over_ns_ / all_ns_)));
    }
    return std::move(found_);
  }

 private:
  GpuWork priced_work(const LinkedTimeline& process, const Places& places,
                      const BlindSpots& blind) {
    WorkCollector collector;
    BurstPricer pricer(process.timeline, places);
    const auto add_burst = [&](const Burst& burst) {
      collector.add_extent(burst);
      BurstGroup& group = collector.add_span(burst, places);
      all_ns_ += static_cast<double>(burst.end - burst.begin);
      if (is_sound(burst) && !has_unseen_work(burst)) {
        const BurstPrice& price = pricer.price_of(burst);
        add_tolls(group.tolls, price.tolls);
        unexplained_ns_ += price.unexplained_ns;
      } else {
        passed_over_ns_ += static_cast<double>(burst.end - burst.begin);
      }
    };
    for_each_burst(process.timeline, process.links, signer_within(process.timeline),
                   blind.contains(CauseKind::lazy_loading) ? FirstUses::unknown : FirstUses::marked,
                   add_burst);
    GpuWork work = std::move(collector).finish();
    for (auto& [key, group] : work.bursts) {
      std::erase_if(group.tolls, [&blind](const auto& toll) { return blind.contains(toll.first); });
    }
    return work;
  }

  const Trace& trace_;
  TraceCauses found_;
  BlindSpots blind_;
  double all_ns_ = 0;
  double passed_over_ns_ = 0;
  double unexplained_ns_ = 0;
};

}  // namespace

TraceCauses find_causes(const Trace& trace, const std::deque<Places>& places) {
  if (trace.processes().empty()) {
    return {};
  }
  CauseSearch search(trace);
  for (std::size_t index = 0; index < places.size(); ++index) {
    search.add(trace.processes()[index], places[index]);
  }
  return std::move(search).finish();
}

}  // namespace cuperturb
