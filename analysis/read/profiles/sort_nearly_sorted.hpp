#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace cuperturb {

/// Sorts in about linear time if the items come in a few runs that are each nearly in order, as a
/// trace's records do. Each run is put in order by insertion, and then the runs are merged.
template <typename Item, typename Less>
void sort_nearly_sorted(std::vector<Item>& items, Less less) {
  constexpr std::ptrdiff_t reach = 32;
  std::vector<typename std::vector<Item>::iterator> bounds{items.begin()};
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (item == bounds.back() || !less(*item, *(item - 1))) {
      continue;
    }
    if (item - bounds.back() > reach && less(*item, *(item - reach))) {
      bounds.push_back(item);
      continue;
    }
    const Item moved = *item;
    auto place = item;
    for (; place != bounds.back() && less(moved, *(place - 1)); --place) {
      *place = *(place - 1);
    }
    *place = moved;
  }

  const std::size_t runs = bounds.size();
  bounds.push_back(items.end());
  for (std::size_t width = 1; width < runs; width *= 2) {
    for (std::size_t first = 0; first + width < runs; first += 2 * width) {
      const auto middle = bounds[first + width];
      const auto last = bounds[std::min(first + 2 * width, runs)];
      // Only where two runs overlap does anything move.
      std::inplace_merge(std::upper_bound(bounds[first], middle, *middle, less), middle,
                         std::lower_bound(middle, last, *(middle - 1), less), less);
    }
  }
}

}  // namespace cuperturb
