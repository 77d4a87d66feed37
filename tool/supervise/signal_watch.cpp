#include "tool/supervise/signal_watch.hpp"

#include <algorithm>

namespace cuperturb {

SignalWatch::SignalWatch() {
  sigemptyset(&interrupts_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup a hang-up must stay ignored.
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) {
      sigaddset(&interrupts_, signal);
    }
  }
  watched_ = interrupts_;
  sigaddset(&watched_, SIGCHLD);
  // If SIGCHLD is inherited as ignored, children vanish without leaving their status.
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &watched_, &original_);
}

SignalWatch::~SignalWatch() {
  pthread_sigmask(SIG_SETMASK, &original_, nullptr);
}

void SignalWatch::sleep(Nanoseconds duration) {
  take_one(watched_, std::max<Nanoseconds>(duration, 0));
}

bool SignalWatch::interrupted() {
  take_one(interrupts_, 0);
  return interrupted_;
}

void SignalWatch::take_one(const sigset_t& signals, Nanoseconds patience) {
  const timespec limit{patience / second, patience % second};
  const int signal = sigtimedwait(&signals, nullptr, &limit);
  interrupted_ |= signal > 0 && signal != SIGCHLD;
}

}  // namespace cuperturb
