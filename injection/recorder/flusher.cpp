#include "injection/recorder/flusher.hpp"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "injection/recorder/failure.hpp"

namespace cuperturb::recorder {
namespace {

constexpr std::chrono::milliseconds flush_period{200};
constexpr std::chrono::seconds longest_wait_at_fork{1};
constexpr std::chrono::seconds longest_wait_at_exit{10};

/// A thread started meanwhile inherits the mask, and so never runs the program's handlers.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t previous_{};
};

}  // namespace

void Flusher::start() {
  const SignalsBlocked blocked;
  const std::lock_guard lock(mutex_);
  std::thread([this] { run(); }).detach();
  state_ = State::running;
}

bool Flusher::finish() {
  std::unique_lock lock(mutex_);
  if (state_ == State::running) {
    state_ = State::finishing;
    changed_.notify_all();
  }
  changed_.wait_for(lock, longest_wait_at_exit, [this] { return state_ != State::finishing; });
  return state_ == State::finished;
}

void Flusher::abandon() {
  enter(State::stopped);
}

void Flusher::pause() {
  std::unique_lock lock(mutex_);
  ++pauses_;
  changed_.wait_for(lock, longest_wait_at_fork, [this] { return !flushing_; });
}

void Flusher::resume() {
  const std::lock_guard lock(mutex_);
  --pauses_;
}

void Flusher::run() noexcept {
  pthread_setname_np(pthread_self(), "cuperturb-flush");
  State outcome = State::stopped;
  shielded([&] {
    flush_until_told_to_stop();
    if (std::unique_lock lock(mutex_); state_ == State::finishing) {
      lock.unlock();
      collector_.flush_everything();
      outcome = State::finished;
    }
  });
  enter(outcome);
}

void Flusher::flush_until_told_to_stop() {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, flush_period, [this] { return state_ != State::running; })) {
    if (pauses_ > 0) {
      continue;
    }
    flushing_ = true;
    lock.unlock();
    collector_.flush_finished();
    collector_.read_ahead();
    after_flush_();
    lock.lock();
    flushing_ = false;
    changed_.notify_all();
  }
}

void Flusher::enter(State state) {
  const std::lock_guard lock(mutex_);
  state_ = state;
  flushing_ = false;
  changed_.notify_all();
}

}  // namespace cuperturb::recorder
