#pragma once

#include <string>

#include "analysis/model/time.hpp"

namespace cuperturb {

/// One line on standard error that is redrawn in place. Silent unless that is a terminal.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// The two estimates are zero while unknown. They count down until the next call.
  void announce(std::string activity, Nanoseconds until_next_look, Nanoseconds until_last_round);
  void refresh();

 private:
  bool on_terminal_;
  std::string activity_;
  Nanoseconds began_ = 0;
  Nanoseconds next_reminder_ = 0;
  Nanoseconds next_look_at_ = 0;
  Nanoseconds last_round_at_ = 0;
  std::string shown_;
};

}  // namespace cuperturb
