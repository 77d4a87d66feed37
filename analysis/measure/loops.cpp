#include "analysis/measure/loops.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>
#include <utility>

#include "analysis/measure/cycles.hpp"
#include "analysis/model/lists.hpp"

namespace cuperturb {
namespace {

using SubmitPlaces = std::vector<std::uint32_t>;

struct FoundLoop {
  std::vector<Step> steps;
  std::size_t strand = 0;
  std::vector<std::uint32_t> work{};  ///< The kinds in a typical turn, sorted.
  std::uint32_t landmark = 0;
  bool waits = false;
  bool launches = false;
  Nanoseconds step_time = 0;

  /// From the median, so that pauses for compiling or for a profiler count for nothing.
  [[nodiscard]] double time() const {
    return static_cast<double>(std::max<Nanoseconds>(step_time, 1)) *
           static_cast<double>(steps.size());
  }
};

struct ThreadTally {
  std::size_t first = 0, last = 0;
  std::size_t submits = 0, stretches = 0, waits = 0;
  std::size_t strand = 0;

  /// It is handed whole parts of another's steps, as the thread of a backward pass is.
  [[nodiscard]] bool stands_in() const {
    const auto turns = static_cast<double>(stretches);
    return static_cast<double>(submits) >= thresholds.handed_over * turns &&
           static_cast<double>(waits) < thresholds.cycle_filling * turns;
  }
};

/// Gives each thread a strand of its own, so that interleaving changes nothing. Exceptions are a
/// thread that stands in for the busiest one, and a thread that starts after another has ended.
std::vector<SubmitPlaces> places_by_strand(std::span<const SubmitMark> submits) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> thread_at(submits.size());
  std::vector<ThreadTally> threads;
  for (std::uint32_t i = 0, number = 0; i < submits.size(); ++i) {
    if (i == 0 || submits[i].thread != submits[i - 1].thread) {
      number = numbers.try_emplace(submits[i].thread, numbers.size()).first->second;
      threads.resize(numbers.size(), {.first = i});
      ++threads[number].stretches;
    }
    thread_at[i] = number;
    threads[number].last = i;
    ++threads[number].submits;
    threads[number].waits += submits[i].follows_wait ? 1 : 0;
  }
  std::vector<SubmitPlaces> strands;
  using End = std::pair<std::size_t, std::size_t>;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends;
  const ThreadTally* busiest = nullptr;
  for (ThreadTally& thread : threads) {
    if (busiest != nullptr && busiest->last > thread.first && thread.stands_in()) {
      thread.strand = busiest->strand;
      continue;
    }
    if (!ends.empty() && ends.top().first < thread.first) {
      thread.strand = ends.top().second;
      ends.pop();
    } else {
      thread.strand = strands.size();
      strands.emplace_back().reserve(thread.submits);
    }
    ends.emplace(thread.last, thread.strand);
    if (busiest == nullptr || busiest->last < thread.first || busiest->submits < thread.submits) {
      busiest = &thread;
    }
  }
  for (std::uint32_t i = 0; i < submits.size(); ++i) {
    strands[threads[thread_at[i]].strand].push_back(i);
  }
  return strands;
}

/// `numbers` has a zero for each kind of work, before and after.
Strand strand_at(std::span<const SubmitMark> submits, const SubmitPlaces& places,
                 std::vector<std::uint32_t>& numbers) {
  Strand strand;
  strand.work.reserve(places.size());
  strand.follows_wait.reserve(places.size());
  std::vector<std::uint32_t> seen;
  for (const std::uint32_t place : places) {
    const SubmitMark& submit = submits[place];
    if (numbers[submit.work] == 0) {
      numbers[submit.work] = ++strand.kinds;
      seen.push_back(submit.work);
    }
    strand.work.push_back(numbers[submit.work] - 1);
    strand.follows_wait.push_back(submit.follows_wait ? 1 : 0);
  }
  for (const std::uint32_t work : seen) {
    numbers[work] = 0;
  }
  return strand;
}

/// Drops the steps that overlap another loop's, and takes the submits of the rest.
void claim_steps(std::vector<Step>& steps, std::vector<std::uint8_t>& is_taken) {
  std::erase_if(steps, [&](Step step) {
    const auto past = is_taken.begin() + step.past;
    return std::find(is_taken.begin() + step.first, past, 1) != past;
  });
  for (const Step step : steps) {
    std::fill(is_taken.begin() + step.first, is_taken.begin() + step.past, 1);
  }
}

Nanoseconds median_step_time(std::span<const SubmitMark> submits, std::span<const Step> steps) {
  return median(transformed(steps, [submits](Step step) {
    return submits[std::min(step.past, submits.size() - 1)].time - submits[step.first].time;
  }));
}

/// Takes steps as indices into `places`.
FoundLoop describe_loop(std::span<const SubmitMark> submits, const SubmitPlaces& places,
                        Turn typical, std::vector<Step> steps) {
  FoundLoop loop{std::move(steps)};
  std::size_t previous_size = 0;
  for (Step& step : loop.steps) {
    step.first = places[step.first];
    // Where the thread ends, its helpers may still have their part of the step to do.
    step.past = step.past < places.size()
                    ? places[step.past]
                    : std::clamp<std::size_t>(step.first + previous_size, places.back() + 1,
                                              submits.size());
    previous_size = step.past - step.first;
  }
  for (std::uint32_t i = typical.first; i < typical.past; ++i) {
    loop.work.push_back(submits[places[i]].work);
    loop.launches |= submits[places[i]].is_launch;
  }
  loop.landmark = loop.work.front();
  std::ranges::sort(loop.work);
  loop.work.erase(std::unique(loop.work.begin(), loop.work.end()), loop.work.end());
  loop.step_time = median_step_time(submits, loop.steps);
  return loop;
}

/// Whether `loop` is another thread's share of the steps of `lead`: the backward pass, or copies.
bool serves_loop(const FoundLoop& loop, const FoundLoop& lead) {
  const auto is_slight = [](const FoundLoop& one) {
    return static_cast<double>(one.work.size()) <= thresholds.small_extra;
  };
  const std::size_t middle = loop.steps[loop.steps.size() / 2].first;
  if (loop.strand == lead.strand || loop.work == lead.work || middle < lead.steps.front().first ||
      middle >= lead.steps.back().past) {
    return false;
  }
  if (loop.launches != lead.launches) {
    return lead.launches;
  }
  if (is_slight(loop) != is_slight(lead) && (loop.waits || is_slight(loop))) {
    return is_slight(loop);
  }
  return !loop.waits && lead.strand < loop.strand;
}

/// Whether `loop` tunes kernels or uploads weights for `later`.
bool prepares_loop(const FoundLoop& loop, const FoundLoop& later) {
  return loop.steps.back().past <= later.steps[1].first &&
         thresholds.richer_step * static_cast<double>(loop.work.size()) <=
             static_cast<double>(later.work.size()) &&
         (std::ranges::binary_search(later.work, loop.landmark) ||
          loop.time() < thresholds.richer_step * later.time());
}

/// Whether it comes before `main`, with its steps few and far between, as autotuning's lie between
/// compilations.
bool is_scattered_before(const FoundLoop& loop, const FoundLoop& main,
                         std::span<const SubmitMark> submits) {
  const Nanoseconds extent =
      submits[loop.steps.back().first].time - submits[loop.steps.front().first].time;
  return loop.steps.back().past <= main.steps[1].first &&
         loop.time() < thresholds.cycle_filling * static_cast<double>(extent);
}

/// `first_places` holds, in order, the submits that are the first of their work.
std::size_t count_warm_up(std::span<const SubmitMark> submits, const SubmitPlaces& first_places,
                          const FoundLoop& loop) {
  const std::span<const Step> steps = loop.steps;
  const auto few = static_cast<std::size_t>(thresholds.settled_in_a_row);
  const auto time_of = [&](std::size_t first, std::size_t count) {
    count = std::min(count, steps.size() - first);
    return static_cast<double>(median_step_time(submits, steps.subspan(first, count)));
  };
  std::size_t warm_up = 0;
  for (std::size_t i = 0; i < warm_up + few; ++i) {
    if (2 * warm_up > steps.size() || i + 1 == steps.size()) {
      return std::min<std::size_t>(warm_up, 1);  // Slow steps that never cease are the loop's own.
    }
    const auto new_work = std::ranges::lower_bound(first_places, steps[i].past) -
                          std::ranges::lower_bound(first_places, steps[i].first);
    const double time = time_of(i, 1);
    if ((i == warm_up && static_cast<double>(new_work) >
                             thresholds.rare_work * static_cast<double>(loop.work.size())) ||
        time > (1 + thresholds.slower_than_next) * time_of(i + 1, few + 1) ||
        time > thresholds.slower_than_all * static_cast<double>(loop.step_time)) {
      warm_up = i + 1;
    }
  }
  return warm_up;
}

}  // namespace

std::vector<Loop> find_loops(std::span<const SubmitMark> submits) {
  SubmitPlaces first_places;
  std::vector<bool> is_known;
  for (std::uint32_t i = 0; i < submits.size(); ++i) {
    if (submits[i].work >= is_known.size()) {
      is_known.resize(std::size_t{submits[i].work} + 1);
    }
    if (!is_known[submits[i].work]) {
      is_known[submits[i].work] = true;
      first_places.push_back(i);
    }
  }

  std::vector<FoundLoop> found;
  std::vector<std::uint32_t> numbers(is_known.size());
  const std::vector<SubmitPlaces> strands = places_by_strand(submits);
  for (std::size_t i = 0; i < strands.size(); ++i) {
    const Strand strand = strand_at(submits, strands[i], numbers);
    std::vector<std::uint8_t> is_taken(strand.work.size());
    for (const Cycle& cycle : find_step_cycles(strand)) {
      std::vector<Step> steps = cut_into_steps(strand, cycle);
      claim_steps(steps, is_taken);
      if (steps.size() >= 2) {
        found.push_back(describe_loop(submits, strands[i], cycle.typical, std::move(steps)));
        found.back().strand = i;
        found.back().waits = opening_wait(strand, cycle).has_value();
      }
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &FoundLoop::time);
  found.resize(std::min(found.size(), most_cycles));

  // A loop of too few steps is not reported, and neither is what serves it.
  std::vector<FoundLoop*> leading;
  for (FoundLoop& loop : found) {
    const auto is_for = [&](const FoundLoop& other) {
      return serves_loop(loop, other) || prepares_loop(loop, other);
    };
    if (static_cast<double>(loop.steps.size()) >= thresholds.fewest_steps &&
        std::ranges::none_of(found, is_for) &&
        (leading.empty() || (loop.time() >= thresholds.minor_loop * leading.front()->time() &&
                             !is_scattered_before(loop, *leading.front(), submits)))) {
      leading.push_back(&loop);
    }
  }
  return transformed(leading, [&](FoundLoop* loop) {
    const std::size_t warm_up = count_warm_up(submits, first_places, *loop);
    return Loop{std::move(loop->steps), warm_up};
  });
}

}  // namespace cuperturb
