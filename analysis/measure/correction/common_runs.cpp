#include "analysis/measure/correction/common_runs.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

namespace cuperturb {
namespace {

using Keys = std::span<const std::uint64_t>;

/// For each place in `text` and its end, how far `pattern` matches from there: the Z algorithm.
std::vector<std::size_t> match_lengths(auto pattern, auto text) {
  const auto scan = [&pattern](auto& items, std::size_t from, std::vector<std::size_t>& lengths,
                               const std::vector<std::size_t>& own) {
    for (std::size_t at = from, begin = 0, end = 0; at < items.size(); ++at) {
      std::size_t length = at < end ? std::min(end - at, own[at - begin]) : 0;
      while (length < pattern.size() && at + length < items.size() &&
             pattern[length] == items[at + length]) {
        ++length;
      }
      lengths[at] = length;
      if (at + length > end) {
        begin = at;
        end = at + length;
      }
    }
  };
  std::vector<std::size_t> own(pattern.size());
  scan(pattern, 1, own, own);
  std::vector<std::size_t> lengths(text.size() + 1);
  scan(text, 0, lengths, own);
  return lengths;
}

/// What is still to be lined up, beside a run with this shift.
struct Remainder {
  Keys own;
  Keys other;
  std::ptrdiff_t shift = 0;
};

/// They are counted from the beginnings of the remainder.
std::vector<CommonRun> longest_runs_in(const Remainder& rest) {
  const std::unordered_set<std::uint64_t> known(rest.other.begin(), rest.other.end());
  const std::size_t size = rest.own.size();
  std::size_t tried = 0;
  while (tried < size && !known.contains(rest.own[(size / 2 + tried) % size])) {
    ++tried;
  }
  if (tried == size) {
    return {};
  }
  const std::size_t pivot = (size / 2 + tried) % size;
  const auto onward = match_lengths(rest.own.subspan(pivot), rest.other);
  const std::vector<std::uint64_t> before(rest.own.rend() - static_cast<std::ptrdiff_t>(pivot),
                                          rest.own.rend());
  const std::vector<std::uint64_t> reversed(rest.other.rbegin(), rest.other.rend());
  const auto backward = match_lengths(Keys(before), Keys(reversed));
  std::vector<CommonRun> longest;
  for (std::size_t at = 0; at < rest.other.size(); ++at) {
    std::size_t back = backward[rest.other.size() - at];
    if (back < std::min(pivot, at) &&
        (rest.own[pivot - back - 1] ^ rest.other[at - back - 1]) == boundary_bit) {
      ++back;
    }
    const CommonRun run{pivot - back, at - back, back + onward[at]};
    if (onward[at] == 0 || (!longest.empty() && run.length < longest.front().length)) {
      continue;
    }
    if (!longest.empty() && run.length > longest.front().length) {
      longest.clear();
    }
    longest.push_back(run);
  }
  return longest;
}

/// A few keys at either end find their like somewhere, if only far from the rest.
void trim_chance_runs(std::vector<CommonRun>& runs) {
  const auto is_by_chance = [](const CommonRun& run, const CommonRun& neighbour) {
    constexpr std::size_t telling_length = 32;
    return run.length < std::min(telling_length, neighbour.length) &&
           std::cmp_less(run.length, std::abs(run.shift() - neighbour.shift()));
  };
  for (int end = 0; end < 2; ++end) {
    while (runs.size() > 1 && is_by_chance(runs.back(), runs[runs.size() - 2])) {
      runs.pop_back();
    }
    std::ranges::reverse(runs);
  }
}

}  // namespace

CommonRun nearest_to(std::span<const CommonRun> runs, std::ptrdiff_t shift) {
  return std::ranges::min(runs, {}, [shift](auto& run) { return std::abs(run.shift() - shift); });
}

std::vector<CommonRun> common_runs(Keys own, Keys other, const RunChooser& choose) {
  // Halving takes one pass for each level.
  constexpr std::ptrdiff_t most_passes = 64;
  std::ptrdiff_t budget = most_passes * (std::ssize(own) + std::ssize(other));
  std::vector<CommonRun> runs;
  for (std::deque<Remainder> rests{{own, other}}; !rests.empty() && budget > 0; rests.pop_front()) {
    const Remainder rest = rests.front();
    if (rest.own.empty() || rest.other.empty()) {
      continue;
    }
    budget -= std::ssize(rest.own) + std::ssize(rest.other);
    std::vector<CommonRun> longest = longest_runs_in(rest);
    if (longest.empty()) {
      continue;
    }
    const std::size_t in_own = rest.own.data() - own.data();
    const std::size_t in_other = rest.other.data() - other.data();
    for (CommonRun& run : longest) {
      run = {run.own + in_own, run.other + in_other, run.length};
    }
    const CommonRun run = runs.empty() ? choose(longest) : nearest_to(longest, rest.shift);
    runs.push_back(run);
    rests.push_back(
        {rest.own.first(run.own - in_own), rest.other.first(run.other - in_other), run.shift()});
    rests.push_back({rest.own.subspan(run.own - in_own + run.length),
                     rest.other.subspan(run.other - in_other + run.length), run.shift()});
  }
  std::ranges::sort(runs, {}, &CommonRun::own);
  trim_chance_runs(runs);
  return runs;
}

}  // namespace cuperturb
