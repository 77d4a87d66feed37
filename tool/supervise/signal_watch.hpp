#pragma once

#include <csignal>
#include <exception>

#include "analysis/model/time.hpp"

namespace cuperturb {

/// Thrown to leave an experiment once its processes have been ended.
struct Interrupted : std::exception {};

/// While one exists, an interrupt no longer ends cuperturb but is noted, so that it can stop the
/// program and save what it has. Create it before any library starts a thread.
class SignalWatch {
 public:
  SignalWatch();
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

  /// Returns early when a child ends or an interrupt arrives.
  void sleep(Nanoseconds duration);
  bool interrupted();

  /// What a child must restore before it executes the program.
  [[nodiscard]] const sigset_t& original_mask() const { return original_; }

 private:
  void take_one(const sigset_t& signals, Nanoseconds patience);

  sigset_t interrupts_{};
  sigset_t watched_{};
  sigset_t original_{};
  bool interrupted_ = false;
};

}  // namespace cuperturb
