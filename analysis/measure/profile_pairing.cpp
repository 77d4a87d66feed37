#include "analysis/measure/profile_pairing.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

using Calls = std::vector<const HostCall*>;
using Pairs = std::span<const PairedSubmit>;

// Two clocks drift apart by no more than one part in so many.
constexpr Nanoseconds steadiest_drift = 2000;

Calls submits_in(const Timeline& timeline, auto counts) {
  PerName is_canary(timeline.names, is_canary_kernel);
  Calls submits;
  for (const HostCall& call : timeline.calls) {
    if (is_made_submit(call) && call.kind != CallKind::host_function && !is_canary(call.kernel) &&
        counts(call)) {
      submits.push_back(&call);
    }
  }
  return submits;
}

Calls launches_among(Calls submits) {
  std::erase_if(submits, [](const HostCall* call) { return !is_launch(*call); });
  return submits;
}

/// Tracers count the bytes of a transfer in their own way, and some give no shapes.
bool may_be_the_same(const HostCall& witnessed, const HostCall& profiled) {
  return witnessed.kind == profiled.kind &&
         (witnessed.kind != CallKind::kernel_launch || witnessed.amount == profiled.amount ||
          profiled.amount == 0);
}

/// The witness's launches from the profile's first on. Ends are compared, since the runtime's call
/// may load a kernel before it comes to the driver's.
Calls from_first_profiled(const Calls& witnessed, const Calls& profiled) {
  constexpr std::size_t most_compared = 512;
  const std::size_t compared = std::min(profiled.size(), most_compared);
  std::size_t best = witnessed.size();
  Nanoseconds least = std::numeric_limits<Nanoseconds>::max();
  for (std::size_t first = 0; first < witnessed.size() && compared > 0; ++first) {
    if (!may_be_the_same(*witnessed[first], *profiled.front())) {
      continue;
    }
    Nanoseconds misfit = 0;
    for (std::size_t index = 1; index < compared && misfit < least; ++index) {
      const std::size_t own = first + index;
      // One call that lost its CPU must not outweigh the rest.
      misfit += own < witnessed.size() && may_be_the_same(*witnessed[own], *profiled[index])
                    ? std::min(std::abs(witnessed[own]->end - witnessed[own - 1]->end -
                                        (profiled[index]->end - profiled[index - 1]->end)),
                               thresholds.instrument_slack)
                    : thresholds.instrument_slack;
    }
    if (misfit < least) {
      least = misfit;
      best = first;
    }
  }
  return {witnessed.begin() + static_cast<std::ptrdiff_t>(best), witnessed.end()};
}

/// Between the clocks, where both lists begin. The tracer's first calls do extra work.
Nanoseconds first_offset(const Calls& witnessed, const Calls& profiled) {
  constexpr std::size_t most_compared = 9;
  std::vector<Nanoseconds> offsets;
  for (std::size_t index = 0; index < std::min({witnessed.size(), profiled.size(), most_compared});
       ++index) {
    offsets.push_back(witnessed[index]->end - profiled[index]->end);
  }
  return median(std::move(offsets));
}

/// Follows the two clocks from where the two lists of launches begin.
class PairFinder {
 public:
  PairFinder(Calls witnessed, const Calls& own_launches, const Calls& profiled_launches)
      : unpaired_(std::move(witnessed)),
        offset_(first_offset(own_launches, profiled_launches)),
        offset_at_(profiled_launches.front()->end),
        first_launch_(own_launches.front()) {}

  /// The first of its like that was under way with it, or null. The calls come in their order.
  const HostCall* take_partner_of(const HostCall& call) {
    const Nanoseconds drift = std::abs(call.end - offset_at_) / steadiest_drift;
    const Window time{call.begin + offset_ - thresholds.instrument_slack - drift,
                      call.end + offset_ + thresholds.instrument_slack + drift};
    while (next_ < unpaired_.size() &&
           (unpaired_[next_] == nullptr || unpaired_[next_]->end < time.begin)) {
      ++next_;
    }
    for (std::size_t index = next_; index < unpaired_.size(); ++index) {
      const HostCall* const other = unpaired_[index];
      if (other != nullptr && other->begin > time.end) {
        break;
      }
      if (other != nullptr && other->end >= time.begin && may_be_the_same(*other, call) &&
          (!is_launch(call) || other >= first_launch_)) {
        offset_ +=
            std::clamp(other->end - call.end - offset_, -microsecond - drift, microsecond + drift);
        offset_at_ = call.end;
        return std::exchange(unpaired_[index], nullptr);
      }
    }
    return nullptr;
  }

 private:
  Calls unpaired_;
  std::size_t next_ = 0;
  Nanoseconds offset_;
  Nanoseconds offset_at_;
  const HostCall* first_launch_;
};

/// A straight line: an offset for each call would make kernels that follow each other overlap.
class ClockMap {
 public:
  explicit ClockMap(Pairs pairs)
      : early_(point_of(pairs.first(pairs.size() / 4 + 1))),
        late_(point_of(pairs.last(pairs.size() / 4 + 1))) {}

  Nanoseconds operator()(Nanoseconds time) const {
    constexpr double steepest = 1.0 / steadiest_drift;
    const double slope = static_cast<double>(late_.offset - early_.offset) /
                         static_cast<double>(std::max<Nanoseconds>(1, late_.time - early_.time));
    return time + early_.offset +
           static_cast<Nanoseconds>(std::clamp(slope, -steepest, steepest) *
                                    static_cast<double>(time - early_.time));
  }

 private:
  struct Point {
    Nanoseconds time = 0;
    Nanoseconds offset = 0;
  };

  /// One call lies inside the other, so their middles are about one moment.
  static Point point_of(Pairs pairs) {
    const auto middle = [](const HostCall* call) { return std::midpoint(call->begin, call->end); };
    return {middle(pairs[pairs.size() / 2].profiled),
            median(transformed(pairs, [&](const PairedSubmit& pair) {
              return middle(pair.witnessed) - middle(pair.profiled);
            }))};
  }

  Point early_;
  Point late_;
};

bool has_work_before_its_calls(Pairs pairs, const Trace& profile) {
  const auto early = std::ranges::count_if(pairs, [&profile](const PairedSubmit& pair) {
    return profile.work_of(*pair.profiled).front()->start <
           pair.profiled->begin - thresholds.impossible_lead;
  });
  return static_cast<double>(early) >
         thresholds.early_work_share * static_cast<double>(pairs.size());
}

}  // namespace

std::vector<PairedSubmit> pair_submits(const Timeline& witnessed, const Trace& profile) {
  const Calls own = submits_in(witnessed, [](const HostCall&) { return true; });
  const Calls others = submits_in(
      profile.host(), [&profile](const HostCall& call) { return !profile.work_of(call).empty(); });
  const Calls launches = launches_among(others);
  const Calls own_launches = from_first_profiled(launches_among(own), launches);
  if (own_launches.empty()) {
    return {};
  }
  PairFinder finder(own, own_launches, launches);
  std::vector<PairedSubmit> pairs;
  double paired_launches = 0;
  for (const HostCall* call : others) {
    if (const HostCall* partner = finder.take_partner_of(*call)) {
      pairs.push_back({partner, call});
      paired_launches += is_launch(*call) ? 1 : 0;
    }
  }
  return paired_launches >=
                 (1 - thresholds.unwitnessed_launches) * static_cast<double>(launches.size())
             ? pairs
             : std::vector<PairedSubmit>{};
}

std::optional<ProcessTrace> tie_to_witness(const ProcessTrace& witness, const Trace& profile) {
  const std::vector<PairedSubmit> pairs = pair_submits(witness.timeline, profile);
  if (pairs.empty() || has_work_before_its_calls(pairs, profile)) {
    return std::nullopt;
  }
  const Timeline& source = *profile.gpu();
  ProcessTrace tied;
  tied.source = format::Source::profiler;
  tied.pid = witness.pid;
  tied.parent_pid = witness.parent_pid;
  tied.opened = pairs.front().witnessed->begin;
  tied.closed = pairs.back().witnessed->end;
  tied.timeline.names = source.names;
  tied.timeline.devices = source.devices;
  tied.timeline.stream_kinds = source.stream_kinds;
  tied.timeline.stream_priorities = source.stream_priorities;
  const ClockMap on_witness_clock(pairs);
  const auto keep = [&](Operation work, std::uint32_t submit) {
    work.start = on_witness_clock(work.start);
    work.end = on_witness_clock(work.end);
    work.correlation = submit;
    tied.timeline.operations.push_back(work);
  };
  // Work whose call found no partner is kept too, or the GPU would look idle.
  auto pair = pairs.begin();
  for (const HostCall& call : profile.host().calls) {
    const bool is_paired = pair != pairs.end() && pair->profiled == &call;
    const std::uint32_t submit = is_paired ? (pair++)->witnessed->correlation : 0;
    for (const Operation* work : profile.work_of(call)) {
      keep(*work, submit);
    }
  }
  for (const Operation* work : profile.orphans()) {
    if (!profile.predates_calls(*work)) {
      keep(*work, 0);
    }
  }
  return tied;
}

void add_tied_window(ProcessTrace& tied, const ProcessTrace& window) {
  // The same window may have been saved twice, as with and without gzip.
  if (window.opened <= tied.closed && tied.opened <= window.closed) {
    return;
  }
  tied.opened = std::min(tied.opened, window.opened);
  tied.closed = std::max(tied.closed, window.closed);
  for (Operation work : window.timeline.operations) {
    work.name = tied.timeline.names.intern(window.timeline.names[work.name]);
    tied.timeline.operations.push_back(work);
  }
}

}  // namespace cuperturb
