#include "analysis/measure/correction/twins.hpp"

#include <algorithm>
#include <map>

#include "analysis/measure/correction/common_runs.hpp"
#include "analysis/measure/correction/submit_listing.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

constexpr std::size_t no_twin = ~std::size_t{0};
/// For each submit of the profile, an index into the plain run's.
using Pairing = std::vector<std::size_t>;

/// Some of a listing's submits, by their indices.
using Selection = std::vector<std::size_t>;

std::vector<Selection> selections_in(const Listing& listing, bool by_stream) {
  std::vector<Selection> selections(1);
  for (std::size_t index = 0; index < listing.size(); ++index) {
    const std::size_t selection = by_stream ? listing[index].stream : 0;
    selections.resize(std::max(selections.size(), selection + 1));
    selections[selection].push_back(index);
  }
  return selections;
}

bool is_whole_run(std::size_t profiled_submits, std::size_t plain_submits) {
  return 2 * profiled_submits > plain_submits;
}

/// Holds the streams of the two runs to a one-to-one match.
class StreamMatch {
 public:
  /// False if one of them has been matched with another stream.
  bool add(std::size_t own, std::size_t other) {
    return onward_.try_emplace(own, other).first->second == other &&
           back_.try_emplace(other, own).first->second == own;
  }

 private:
  std::map<std::size_t, std::size_t> onward_;
  std::map<std::size_t, std::size_t> back_;
};

class TwinFinder {
 public:
  TwinFinder(Listing profiled, Listing plain, const TwinOptions& options)
      : profiled_(std::move(profiled)), plain_(std::move(plain)), options_(options) {}

  Twins find() {
    Outcome best = judge(pair_up(false));
    // Threads that submit side by side take turns differently in each run. Streams keep their
    // order.
    if (best.differences > 0 && has_several_feeders()) {
      Outcome other = judge(pair_up(true));
      best = other.differences < best.differences ? std::move(other) : std::move(best);
    }
    return std::move(best.twins);
  }

 private:
  struct Outcome {
    Twins twins;
    std::size_t differences = 0;
  };
  using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

  [[nodiscard]] bool has_several_feeders() const {
    return std::ranges::any_of(profiled_, [this](const Listed& each) {
      return each.call->thread != profiled_.front().call->thread;
    });
  }

  /// `shift` is about how many more submits come before them in the plain run, if that is known.
  [[nodiscard]] CommonRun choose(std::span<const CommonRun> runs, const Selection& own,
                                 const Selection& other,
                                 std::optional<std::ptrdiff_t> shift) const {
    if (shift) {
      return std::ranges::min(runs, {}, [&](const CommonRun& run) {
        return std::abs(static_cast<std::ptrdiff_t>(other[run.other] - own[run.own]) - *shift);
      });
    }
    std::vector<CommonRun> fitting;
    std::ranges::copy_if(runs, std::back_inserter(fitting), [&](const CommonRun& run) {
      return run.shift() >= 0 && run.shift() + std::ssize(own) <= std::ssize(other);
    });
    // Whole runs may differ in their warm-up, but they end alike unless they were stopped.
    if (fitting.empty() || is_whole_run(own.size(), other.size())) {
      return nearest_to(runs, options_.may_end_apart ? 0 : std::ssize(other) - std::ssize(own));
    }
    const auto middle = fitting.begin() + std::ssize(fitting) / 2;
    std::ranges::nth_element(fitting, middle, {}, [&](const CommonRun& run) {
      return plain_[other[run.shift() + own.size() - 1]].call->end -
             plain_[other[run.shift()]].call->begin;
    });
    return *middle;
  }

  [[nodiscard]] Pairs line_up(const Selection& own, const Selection& other,
                              std::optional<std::ptrdiff_t> shift) const {
    const auto keys = [](const Selection& selection, const Listing& listing) {
      return transformed(selection, [&listing](std::size_t index) -> std::uint64_t {
        // A window hides the wait before its first submit, and a profiler may add a wait.
        return listing[index].work << 1U | (listing[index].follows_wait ? boundary_bit : 0);
      });
    };
    const std::vector<CommonRun> runs =
        common_runs(keys(own, profiled_), keys(other, plain_),
                    [&](auto longest) { return choose(longest, own, other, shift); });
    Pairs pairs;
    for (const CommonRun& run : runs) {
      for (std::size_t index = 0; index < run.length; ++index) {
        pairs.emplace_back(own[run.own + index], other[run.other + index]);
      }
    }
    return pairs;
  }

  [[nodiscard]] Pairing pair_up(bool by_stream) const {
    std::vector<Selection> own_selections = selections_in(profiled_, by_stream);
    std::vector<Selection> other_selections = selections_in(plain_, by_stream);
    std::ranges::stable_sort(own_selections, std::greater{}, &Selection::size);
    Pairing pairing(profiled_.size(), no_twin);
    std::optional<std::ptrdiff_t> shift = options_.submits_before;
    const auto shift_of = [](const Pairs& pairs) {
      return static_cast<std::ptrdiff_t>(pairs.back().second - pairs.back().first);
    };
    bool is_placed = false;
    for (const Selection& own : own_selections) {
      Pairs best;
      Selection* taken = nullptr;
      for (Selection& other : other_selections) {
        Pairs pairs = other.size() < best.size() ? Pairs{} : line_up(own, other, shift);
        if (pairs.size() > best.size() || (!pairs.empty() && pairs.size() == best.size() &&
                                           std::abs(shift_of(pairs) - shift.value_or(0)) <
                                               std::abs(shift_of(best) - shift.value_or(0)))) {
          best = std::move(pairs);
          taken = &other;
        }
      }
      if (taken != nullptr) {
        taken->clear();
        shift = std::exchange(is_placed, true) ? shift : shift_of(best);
      }
      for (const auto& [profiled, plain] : best) {
        pairing[profiled] = plain;
      }
    }
    return pairing;
  }

  /// Parts the kernels that are on another stream than their neighbours' twins. Frameworks deal
  /// their copies out to pools of streams.
  void part_strays(Pairing& pairing) const {
    StreamMatch streams;
    // From the end, since warm-up may differ.
    for (std::size_t index = pairing.size(); index-- > 0;) {
      if (pairing[index] != no_twin && profiled_[index].call->kind == CallKind::kernel_launch &&
          !streams.add(profiled_[index].stream, plain_[pairing[index]].stream)) {
        pairing[index] = no_twin;
      }
    }
  }

  [[nodiscard]] Difference difference_at(std::size_t own, std::size_t other) const {
    Difference difference{.submits_before = own,
                          .calls = {own < profiled_.size() ? profiled_[own].call : nullptr,
                                    other < plain_.size() ? plain_[other].call : nullptr}};
    if (own < profiled_.size() && other < plain_.size() &&
        profiled_[own].work == plain_[other].work) {
      difference.kind = profiled_[own].follows_wait != plain_[other].follows_wait
                            ? Difference::Kind::wait
                            : Difference::Kind::stream;
    }
    return difference;
  }

  /// From the plain run's beginning or from where the twins lie, whichever agrees for longer.
  [[nodiscard]] Difference first_difference(const Pairing& pairing, std::size_t own) const {
    if (own == 0 && is_whole_run(profiled_.size(), plain_.size())) {
      return difference_from(0, 0);
    }
    const auto from = pairing.begin() + static_cast<std::ptrdiff_t>(own);
    const auto twin = std::find_if(from, pairing.end(), [](auto each) { return each != no_twin; });
    const auto distance = static_cast<std::size_t>(twin - from);
    return std::ranges::max(
        difference_from(own, twin != pairing.end() && *twin >= distance ? *twin - distance : 0),
        difference_from(0, 0), {}, &Difference::submits_before);
  }

  [[nodiscard]] Difference difference_from(std::size_t own, std::size_t other) const {
    StreamMatch streams;
    for (const std::size_t first = own; own < profiled_.size() && other < plain_.size();
         ++own, ++other) {
      const Listed& one = profiled_[own];
      const Listed& another = plain_[other];
      if (one.work != another.work || (own > first && one.follows_wait != another.follows_wait) ||
          (one.call->kind == CallKind::kernel_launch && !streams.add(one.stream, another.stream))) {
        break;
      }
    }
    return difference_at(own, other);
  }

  [[nodiscard]] Outcome judge(Pairing pairing) const {
    const Pairing lined_up = pairing;
    part_strays(pairing);
    const std::size_t settled =
        std::ranges::partition_point(
            plain_, [this](auto& each) { return each.call->begin < options_.settled_at; }) -
        plain_.begin();
    Outcome outcome;
    // What is judged of the profile, and of the plain run.
    std::size_t own_from = 0;
    std::size_t own_to = pairing.size();
    std::size_t other_from = plain_.size();
    std::size_t other_to = 0;
    for (std::size_t index = 0; index < pairing.size(); ++index) {
      if (const std::size_t twin = pairing[index]; twin != no_twin) {
        outcome.twins.submits.push_back({profiled_[index].call, plain_[twin].call});
        own_from = settled > 0 && twin == settled ? index : own_from;
        own_to = options_.may_end_apart && twin + 1 == plain_.size() ? index + 1 : own_to;
        other_from = std::min(other_from, twin);
        other_to = std::max(other_to, twin + 1);
      }
    }
    own_to = std::max(own_from, own_to);
    other_from = own_from > 0 ? settled : other_from;
    const auto paired = static_cast<std::size_t>(std::count_if(
        pairing.begin() + static_cast<std::ptrdiff_t>(own_from),
        pairing.begin() + static_cast<std::ptrdiff_t>(own_to),
        [other_from](std::size_t twin) { return twin != no_twin && twin >= other_from; }));
    outcome.differences =
        own_to - own_from - paired + (paired > 0 ? other_to - other_from - paired : 0);
    outcome.twins.lone_submits = pairing.size() - outcome.twins.submits.size();
    if (paired == 0 || static_cast<double>(outcome.differences) >
                           thresholds.unwitnessed_launches * static_cast<double>(paired)) {
      outcome.twins.difference = first_difference(lined_up, own_from);
    } else if (outcome.twins.lone_submits > outcome.twins.submits.size()) {
      // So much is no other warm-up, and no later stop.
      outcome.twins.difference = difference_from(0, 0);
    }
    return outcome;
  }

  Listing profiled_;
  Listing plain_;
  TwinOptions options_;
};

}  // namespace

Twins find_twins(const Trace& profile, const Timeline& plain, const TwinOptions& options) {
  auto [own, other] = list_submits(profile, plain);
  Twins twins = TwinFinder(std::move(own), std::move(other), options).find();
  twins.waits = twin_waits(profile.host(), plain, twins.submits);
  return twins;
}

}  // namespace cuperturb
