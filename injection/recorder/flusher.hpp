// The thread that collects records as the run goes, so that a killed process keeps most of them.
//
// After a kill or exec the trace lacks up to its last 0.4 s, and may lack what a thread submitted
// after work that never finished.
#pragma once

#include <condition_variable>
#include <mutex>

#include "injection/recorder/activity_collector.hpp"

namespace cuperturb::recorder {

/// Must never be destroyed once started: its thread is detached.
class Flusher {
 public:
  /// `after_flush` runs on the thread after each periodic flush, and never during a fork.
  Flusher(ActivityCollector& collector, void (*after_flush)())
      : collector_(collector), after_flush_(after_flush) {}

  void start();

  /// Has the thread make the last flush, and tells whether it did. The wait has a deadline, because
  /// a program may call exit from a signal handler while it holds one of CUPTI's locks.
  bool finish();

  /// Ends the thread with no further call to CUPTI.
  void abandon();

  /// Bracket a fork, so that the child does not inherit a lock that a flush holds inside CUPTI.
  void pause();
  void resume();

 private:
  enum class State { stopped, running, finishing, finished };

  void run() noexcept;
  void flush_until_told_to_stop();
  void enter(State state);

  ActivityCollector& collector_;
  void (*after_flush_)();
  std::mutex mutex_;  ///< Guards the members below. Never held while calling CUPTI.
  std::condition_variable changed_;
  State state_ = State::stopped;
  bool flushing_ = false;
  int pauses_ = 0;
};

}  // namespace cuperturb::recorder
