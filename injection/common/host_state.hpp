#pragma once

#include <pthread.h>

#include <cerrno>

namespace cuperturb::injection {

/// Hides a stretch of our own system calls from the host thread: its errno is put back, and it
/// cannot be cancelled at a point where it would not be without us.
class HostStateGuard {
 public:
  HostStateGuard() noexcept { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_); }
  ~HostStateGuard() {
    pthread_setcancelstate(cancel_state_, nullptr);
    errno = errno_;
  }
  HostStateGuard(const HostStateGuard&) = delete;
  HostStateGuard& operator=(const HostStateGuard&) = delete;

 private:
  int errno_ = errno;
  int cancel_state_ = PTHREAD_CANCEL_ENABLE;
};

}  // namespace cuperturb::injection
