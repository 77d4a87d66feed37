// What the analysis does with lists everywhere.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

namespace cuperturb {

template <typename Item>
void append(std::vector<Item>& items, std::vector<Item> more) {
  items.insert(items.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
}

template <typename Item>
void append_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) == items.end()) {
    items.push_back(item);
  }
}

/// What `function` makes of each item.
template <typename Items, typename Function>
auto transformed(Items&& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
  results.reserve(items.size());
  for (auto& item : items) {
    results.push_back(std::invoke(function, item));
  }
  return results;
}

/// At most `most` of the items, evenly spread.
template <typename Item>
std::vector<Item> thinned(const std::vector<Item>& items, std::size_t most) {
  std::vector<Item> kept;
  for (std::size_t index = 0; index < items.size(); index += (items.size() - 1) / most + 1) {
    kept.push_back(items[index]);
  }
  return kept;
}

/// The one of `values` below which `share` of them lie; zero if there are none.
template <typename Number = double>
Number quantile(std::vector<Number> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto rank = std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// Of an even number of values, midway between the middle two. Zero if there are none.
template <typename Number = double>
Number median(std::vector<Number> values) {
  if (values.empty()) {
    return 0;
  }
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  return values.size() % 2 != 0 ? *upper
                                : std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

template <typename Items, typename Figure>
double median_of(const Items& items, Figure figure) {
  return median(transformed(items, [&](auto& item) { return static_cast<double>(figure(item)); }));
}

}  // namespace cuperturb
