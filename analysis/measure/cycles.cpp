#include "analysis/measure/cycles.hpp"

#include <bit>
#include <functional>
#include <numeric>
#include <utility>

namespace cuperturb {
namespace {

bool is_about(std::uint32_t length, std::uint32_t typical) {
  return std::max(length, typical) - std::min(length, typical) <= leeway_of(typical);
}

/// Adds the cycles of a landmark with these places. It may serve in several loops.
void add_cycles_of(std::span<const std::uint32_t> places, std::vector<Cycle>& cycles) {
  constexpr int most_loops = 3;
  if (places.size() < 3) {
    return;
  }
  std::vector<Turn> left;
  left.reserve(places.size());
  for (std::size_t i = 1; i < places.size(); ++i) {
    left.push_back({places[i - 1], places[i]});
  }
  for (int loop = 0; loop < most_loops && left.size() >= 2; ++loop) {
    // Neighbours in a sample see every phase of a pattern, which an even stride could miss.
    constexpr std::size_t spots = 32;
    std::vector<std::uint32_t> lengths;
    for (std::size_t i = 0; i < std::min(left.size(), spots * spots); ++i) {
      const std::size_t spot = std::max(spots, left.size() / spots) * (i / spots);
      lengths.push_back(left[spot + i % spots].length());
    }
    const std::uint32_t length = quantile(std::move(lengths), 0.5);
    Cycle cycle;
    cycle.turns.reserve(std::ranges::count_if(
        left, [length](Turn turn) { return is_about(turn.length(), length); }));
    std::size_t in_a_row = 0;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
      const Turn turn = left[i];
      if (!is_about(turn.length(), length)) {
        left[kept++] = turn;
        continue;
      }
      in_a_row += !cycle.turns.empty() && cycle.turns.back().past == turn.first ? 1 : 0;
      if (turn.length() == length && (cycle.typical.past == 0 || i <= left.size() / 2)) {
        cycle.typical = turn;
      }
      cycle.turns.push_back(turn);
      cycle.covered += turn.length();
    }
    left.resize(kept);
    if (in_a_row > 0 && is_usual(in_a_row, cycle.turns.size() - 1)) {
      cycles.push_back(std::move(cycle));
    }
  }
}

/// The landmarks are each kind of work, the first of each run of it, and waiting.
std::vector<Cycle> cycles_of_landmarks(const Strand& strand) {
  std::vector<std::uint32_t> ends(strand.kinds + 1);
  for (const std::uint32_t work : strand.work) {
    ++ends[work + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::uint32_t> by_work(strand.work.size());
  std::vector<std::uint32_t> waits;
  for (std::uint32_t i = 0; i < strand.work.size(); ++i) {
    by_work[ends[strand.work[i]]++] = i;
    if (i == 0 || strand.follows_wait[i] != 0) {
      waits.push_back(i);
    }
  }
  std::vector<Cycle> cycles;
  std::vector<std::uint32_t> runs;
  for (std::uint32_t work = 0, begin = 0; work < strand.kinds; begin = ends[work++]) {
    const auto places = std::span(by_work).subspan(begin, ends[work] - begin);
    // A profile of two steps has no loop, and its layers must not pass for one.
    if (places.size() == 2 && equal_from(strand, places[0], places[1], 3) == 3) {
      const Turn only{places[0], places[1]};
      cycles.push_back({{only}, only, only.length()});
    }
    add_cycles_of(places, cycles);
    runs.clear();
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (i == 0 || places[i - 1] + 1 != places[i]) {
        runs.push_back(places[i]);
      }
    }
    if (runs.size() < places.size()) {
      add_cycles_of(runs, cycles);
    }
  }
  const std::size_t of_work = cycles.size();
  add_cycles_of(waits, cycles);
  for (Cycle& cycle : std::span(cycles).subspan(of_work)) {
    cycle.is_of_waits = true;
  }
  return cycles;
}

/// The turns that begin in a stretch.
std::span<const Turn> turns_within(const Cycle& cycle, Turn stretch) {
  return {std::ranges::lower_bound(cycle.turns, stretch.first, {}, &Turn::first),
          std::ranges::lower_bound(cycle.turns, stretch.past, {}, &Turn::first)};
}

/// Whether most of `cycle` lies in turns of the `others`, judged from a sample.
bool lies_in(const Cycle& cycle, std::span<const Cycle> others) {
  constexpr std::size_t samples = 15;
  std::size_t inside = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const Turn turn = cycle.turns[cycle.turns.size() * i / samples];
    const std::uint32_t place = turn.first + turn.length() / 2;
    inside += std::ranges::any_of(others, [place](const Cycle& other) {
      const auto next = std::ranges::upper_bound(other.turns, place, {}, &Turn::past);
      return next != other.turns.end() && next->first <= place;
    });
  }
  return 2 * inside > samples;
}

/// Whether an early and a late turn share most of their work. Even distances can be chance.
bool repeats_its_work(const Strand& strand, const Cycle& cycle) {
  if (cycle.turns.size() == 1) {  // Then its surroundings must make up a second one.
    const auto [first, past] = cycle.typical;
    return is_usual(equal_before(strand, first, past, past - first) +
                        equal_from(strand, first, past, past - first),
                    past - first);
  }
  const Turn early = cycle.turns[cycle.turns.size() / 4];
  const Turn late = cycle.turns[cycle.turns.size() * 3 / 4];
  constexpr std::uint32_t enough = 1U << 16U;
  const std::uint32_t length = std::min({early.length(), late.length(), enough});
  std::vector<std::int32_t> unmatched(strand.kinds);
  for (std::uint32_t i = 0; i < length; ++i) {
    ++unmatched[strand.work[early.first + i]];
  }
  std::uint32_t shared = 0;
  for (std::uint32_t i = 0; i < length; ++i) {
    shared += unmatched[strand.work[late.first + i]]-- > 0 ? 1 : 0;
  }
  return 2 * shared > length;
}

/// The best landmark's cycle for each length and place, the shortest first.
std::vector<Cycle> distinct_cycles(const Strand& strand) {
  std::vector<Cycle> all = cycles_of_landmarks(strand);
  // Work is the better landmark: some waits come and go with the timing.
  std::ranges::stable_sort(all, std::greater{}, [](const Cycle& cycle) {
    return static_cast<double>(cycle.covered) *
           (cycle.is_of_waits ? 1 - thresholds.loop_exceptions : 1);
  });
  std::vector<Cycle> distinct;
  for (Cycle& cycle : all) {
    const auto is_same = [&](const Cycle& better) {
      return is_about(cycle.typical.length(), better.typical.length()) &&
             lies_in(cycle, {&better, 1});
    };
    if (distinct.size() < most_cycles && std::ranges::none_of(distinct, is_same)) {
      distinct.push_back(std::move(cycle));
    }
  }
  std::erase_if(distinct, [&](const Cycle& cycle) { return !repeats_its_work(strand, cycle); });
  std::ranges::stable_sort(distinct, {}, [](const Cycle& cycle) { return cycle.typical.length(); });
  return distinct;
}

bool fills_turn_of(const Cycle& inner, const Cycle& outer) {
  const auto count = static_cast<double>(turns_within(inner, outer.typical).size());
  return count >= 2 && 2 * inner.typical.length() <= outer.typical.length() &&
         count * inner.typical.length() >= thresholds.cycle_filling * outer.typical.length();
}

/// Whether the inner turns are steps that the outer one only groups, as an epoch or a request does,
/// and not its parts, as layers and micro-batches are.
bool stands_by_itself(const Strand& strand, const Cycle& inner, const Cycle& outer) {
  const auto turns = turns_within(inner, outer.typical);
  const auto has_wait = [&](Turn turn) {
    const auto flags = std::span(strand.follows_wait).subspan(turn.first, turn.length());
    return std::ranges::find(flags, 1) != flags.end();
  };
  std::vector<std::uint32_t> beside_inner(strand.kinds);
  for (std::uint32_t i = outer.typical.first; i < outer.typical.past; ++i) {
    ++beside_inner[strand.work[i]];
  }
  double kinds = 0;
  for (std::uint32_t i = inner.typical.first; i < inner.typical.past; ++i) {
    kinds += std::exchange(beside_inner[strand.work[i]], 0) > 0 ? 1 : 0;
  }
  // The outer turn adds `rest` submits. It has `own` submits of `own_kinds` that the inner lacks.
  const double own = std::reduce(beside_inner.begin(), beside_inner.end(), 0.0);
  const auto own_kinds = static_cast<double>(strand.kinds - std::ranges::count(beside_inner, 0U));
  const double length = inner.typical.length();
  const auto repeats = static_cast<double>(turns.size());
  const double rest = outer.typical.length() - repeats * length;

  const bool is_many = repeats > thresholds.most_layers;
  if (length == 1 && rest == 0) {  // A burst of equal launches is a step, if there are enough.
    return is_many && static_cast<double>(outer.turns.size() + 1) < thresholds.fewest_steps;
  }
  if (own > thresholds.cycle_filling * outer.typical.length() &&
      own_kinds >= thresholds.richer_step * kinds) {
    return false;  // Even if it waits, it is one part of a richer whole.
  }
  const bool is_whole = length > thresholds.largest_layer ||
                        is_usual(std::ranges::count_if(turns, has_wait), turns.size());
  if (repeats <= thresholds.most_batches) {
    // An optimizer is work of its own; a reading, a prefill or an evaluation is not.
    return is_whole && (own <= 1 || (rest >= length && 2 * own < rest));
  }
  // The turn that holds the reading may be too long to have been counted.
  const bool only_reads = own <= 1 && rest <= length + thresholds.small_extra;
  // Evaluation is several turns long and has mostly the same work, unlike a model's head.
  const bool evaluates = rest > 3 * length && own < thresholds.cycle_filling * rest;
  return is_whole || ((only_reads || evaluates) && has_wait(outer.typical)) ||
         (is_many && own < thresholds.minor_loop * outer.typical.length());
}

/// Tells work apart by what precedes it, for loops in which no work comes only once in a turn.
Strand with_context(Strand strand) {
  // Few enough kinds that each comes many times.
  const auto bits = std::clamp<std::size_t>(std::bit_width(strand.work.size() / 32), 6, 12);
  std::uint64_t recent = 0;
  for (std::uint32_t& work : strand.work) {
    recent = (recent << 16U) ^ work;
    work = static_cast<std::uint32_t>((recent * 0x9e3779b97f4a7c15U) >> (64U - bits));
  }
  strand.kinds = 1U << bits;
  return strand;
}

}  // namespace

std::vector<Cycle> find_step_cycles(const Strand& strand) {
  std::vector<Cycle> cycles = distinct_cycles(strand);
  const auto covers_most = [&](const Cycle& cycle) {
    return is_usual(cycle.covered, strand.work.size());
  };
  if (std::ranges::none_of(cycles, covers_most)) {
    std::vector<Cycle> by_context = distinct_cycles(with_context(strand));
    const auto is_exact = [&](const Cycle& cycle) {
      const Turn turn = cycle.typical;
      return covers_most(cycle) &&
             equal_from(strand, turn.first, turn.past, turn.length()) == turn.length();
    };
    if (std::ranges::any_of(by_context, is_exact)) {
      cycles = std::move(by_context);
    }
  }
  std::vector<bool> is_group(cycles.size());
  for (std::size_t inner = 0; inner < cycles.size(); ++inner) {
    bool stands = is_group[inner];
    for (std::size_t outer = inner + 1; outer < cycles.size(); ++outer) {
      if (fills_turn_of(cycles[inner], cycles[outer])) {
        // The next cycle up decides, and all above a group are groups.
        stands = stands || stands_by_itself(strand, cycles[inner], cycles[outer]);
        if (!stands) {
          break;
        }
        is_group[outer] = true;
      }
    }
  }
  std::vector<Cycle> chosen;
  for (std::size_t i = cycles.size(); i-- > 0;) {
    if (!is_group[i] && !lies_in(cycles[i], chosen)) {
      chosen.push_back(std::move(cycles[i]));
    }
  }
  return chosen;
}

}  // namespace cuperturb
