#include <utility>

#include "analysis/measure/cycles.hpp"

namespace cuperturb {
namespace {

/// How a step begins: with this submit of the typical turn, or one like it.
struct StepOpening {
  std::uint32_t place;
  bool follows_wait;
};

/// The place in the typical turn at which the loop was entered, or else was left.
std::uint32_t opening_by_ends(const Strand& strand, const Cycle& cycle) {
  const Turn typical = cycle.typical;
  const auto head =
      equal_before(strand, cycle.turns.front().first, typical.past, typical.length() - 1);
  const auto tail = equal_from(strand, cycle.turns.back().past, typical.first, typical.length());
  // A first turn often differs from the others. Then the head falls short of the tail.
  return std::min(typical.past - head, typical.first + tail);
}

/// The submit near `expected` that is most like the opening, or else that place itself.
std::size_t nearest_opening(const Strand& strand, StepOpening opening, std::size_t expected,
                            std::size_t reach) {
  std::optional<std::size_t> other_wait;
  for (std::size_t distance = 0; distance <= reach; ++distance) {
    for (const std::size_t i : {expected + distance, expected - std::min(expected, distance)}) {
      if (i >= strand.work.size()) {
        return other_wait.value_or(strand.work.size());
      }
      const bool waited = opening.follows_wait && strand.follows_wait[i] != 0;
      if (waited == opening.follows_wait && strand.work[i] == strand.work[opening.place]) {
        return i;
      }
      if (waited && !other_wait) {
        other_wait = i;
      }
    }
  }
  return other_wait.value_or(expected);
}

/// Leaves out a step that is cut short or lacks the work of the others, and a lone one with work
/// that they lack.
void drop_strangers(const Strand& strand, std::uint32_t length, std::vector<Step>& steps) {
  std::vector<std::uint32_t> steps_with(strand.kinds);
  std::vector<std::size_t> seen_in(strand.kinds);
  std::size_t visit = 0;
  const auto is_first_in_visit = [&](std::size_t i) {
    return std::exchange(seen_in[strand.work[i]], visit) != visit;
  };
  for (const Step step : steps) {
    ++visit;
    for (std::size_t i = step.first; i < step.past; ++i) {
      steps_with[strand.work[i]] += is_first_in_visit(i) ? 1 : 0;
    }
  }
  const double seldom = thresholds.rare_work * static_cast<double>(steps.size());
  std::vector<std::uint32_t> rare_submits(steps.size());
  std::vector<std::uint32_t> usual_kinds(steps.size());
  for (std::size_t s = 0; s < steps.size(); ++s) {
    ++visit;
    for (std::size_t i = steps[s].first; i < steps[s].past; ++i) {
      const std::uint32_t count = steps_with[strand.work[i]];
      rare_submits[s] += count < seldom ? 1 : 0;
      usual_kinds[s] += is_first_in_visit(i) && 2 * std::size_t{count} > steps.size() ? 1 : 0;
    }
  }
  const std::uint32_t kinds = quantile(usual_kinds, 0.5);
  const double limit =
      median(rare_submits) + std::max(thresholds.small_extra, thresholds.foreign_work * length);
  const auto is_odd = [&](std::size_t s) { return s < steps.size() && rare_submits[s] > limit; };
  std::size_t kept = 0;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    const bool is_whole = steps[s].past + leeway_of(length) >= steps[s].first + length &&
                          is_usual(usual_kinds[s], kinds);
    if (is_whole && (!is_odd(s) || is_odd(s - 1) || is_odd(s + 1))) {
      steps[kept++] = steps[s];
    }
  }
  steps.resize(kept);
}

}  // namespace

std::optional<std::uint32_t> opening_wait(const Strand& strand, const Cycle& cycle) {
  std::vector<std::uint32_t> waits_before(strand.kinds);
  for (const Turn turn : cycle.turns) {
    for (std::uint32_t i = turn.first; i < turn.past; ++i) {
      waits_before[strand.work[i]] += strand.follows_wait[i];
    }
  }
  std::vector<std::uint32_t> waits;
  for (std::uint32_t i = cycle.typical.first; i < cycle.typical.past; ++i) {
    if (strand.follows_wait[i] != 0 && is_usual(waits_before[strand.work[i]], cycle.turns.size())) {
      waits.push_back(i);
    }
  }
  std::optional<std::uint32_t> best;
  std::uint32_t longest = 0;
  for (std::size_t i = 0; i < waits.size(); ++i) {
    const auto next = i + 1 < waits.size() ? waits[i + 1] : waits[0] + cycle.typical.length();
    if (next - waits[i] > longest) {
      longest = next - waits[i];
      best = waits[i];
    }
  }
  return best;
}

std::vector<Step> cut_into_steps(const Strand& strand, const Cycle& cycle) {
  const auto wait = opening_wait(strand, cycle);
  const StepOpening opening{wait ? *wait : opening_by_ends(strand, cycle), wait.has_value()};
  const std::uint32_t length = cycle.typical.length();
  const std::size_t lead = (cycle.typical.past - opening.place) % length;
  const std::size_t reach = leeway_of(length);

  const std::size_t start = cycle.turns.front().first;
  std::vector<Step> steps;
  steps.reserve(cycle.turns.size() + 1);
  const auto add_step_around = [&](std::size_t landmark) {
    const std::size_t expected = landmark - std::min(landmark, lead);
    const std::size_t off_by = wait && landmark <= start ? length / 2 : std::min(reach, lead);
    std::size_t first = nearest_opening(strand, opening, expected, off_by);
    if (!steps.empty()) {
      first = std::max(first, steps.back().first);
      if (static_cast<double>(first) <=
          static_cast<double>(steps.back().past + reach) + thresholds.small_extra) {
        steps.back().past = first;
      }
    }
    const std::size_t past = nearest_opening(strand, opening, landmark + length - lead, reach);
    steps.push_back({first, std::max(first, past)});
  };
  // A first step often has extra work or lacks some, so that no turn is found for it. Short
  // steps are too easily mistaken for what came before.
  if (start >= length && static_cast<double>(reach) > thresholds.small_extra) {
    add_step_around(start - length);
  }
  for (std::size_t i = 0; i < cycle.turns.size(); ++i) {
    if (i == 0 || cycle.turns[i - 1].past != cycle.turns[i].first) {
      add_step_around(cycle.turns[i].first);
    }
    add_step_around(cycle.turns[i].past);
  }
  drop_strangers(strand, length, steps);
  return steps;
}

}  // namespace cuperturb
