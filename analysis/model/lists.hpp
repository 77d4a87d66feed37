// What the analysis does with lists everywhere.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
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

/// The value below which `share` of `values` lie; zero if there are none.
template <typename Number = double>
Number quantile(std::vector<Number> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto rank = std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

template <typename Number = double>
Number median(std::vector<Number> values) {
  return quantile(std::move(values), 0.5);
}

template <typename Items, typename Figure>
double median_of(const Items& items, Figure figure) {
  return median(transformed(items, [&](auto& item) { return static_cast<double>(figure(item)); }));
}

}  // namespace cuperturb
