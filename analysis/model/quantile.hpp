#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace cuperturb {

/// The value below which `share` of `values` lie; zero if there are none.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto rank = std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

template <typename Items, typename Figure>
double median_of(const Items& items, Figure figure) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const auto& item : items) {
    values.push_back(static_cast<double>(figure(item)));
  }
  return median(std::move(values));
}

}  // namespace cuperturb
