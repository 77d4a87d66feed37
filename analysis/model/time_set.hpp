// A part of all time, such as that in which a GPU was at work.
#pragma once

#include <algorithm>
#include <vector>
#include "analysis/model/time.hpp"

namespace cuperturb {

class TimeSet {
 public:
  TimeSet() = default;

  explicit TimeSet(std::vector<Window> windows) {
    std::ranges::sort(windows, {}, &Window::begin);
    for (const Window window : windows) {
      add(window);
    }
  }

  /// It begins no sooner than the one before.
  void add(Window window) {
    if (!parts_.empty() && window.begin <= parts_.back().end) {
      parts_.back().end = std::max(parts_.back().end, window.end);
    } else {
      before_.push_back(length());
      parts_.push_back(window);
    }
  }

  /// In order, and apart.
  [[nodiscard]] const std::vector<Window>& parts() const { return parts_; }

  [[nodiscard]] Nanoseconds length() const {
    return parts_.empty() ? 0 : before_.back() + parts_.back().length();
  }

  [[nodiscard]] Nanoseconds within(Window window) const {
    return window.length() > 0 ? until(window.end) - until(window.begin) : 0;
  }

 private:
  [[nodiscard]] Nanoseconds until(Nanoseconds time) const {
    const auto later = std::ranges::upper_bound(parts_, time, {}, &Window::begin);
    if (later == parts_.begin()) {
      return 0;
    }
    return before_[later - parts_.begin() - 1] + std::min(time, later[-1].end) - later[-1].begin;
  }

  std::vector<Window> parts_;
  std::vector<Nanoseconds> before_;  // for each part, the length of those before it
};

}  // namespace cuperturb
