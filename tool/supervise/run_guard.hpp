#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <new>
#include <span>

namespace cuperturb {

/// A sleeping child that ends a run's processes if this process dies, which it cannot do itself
/// after SIGKILL. If the child cannot be started, the run goes unguarded. Without a launcher, a
/// process that has begun a group of its own since the last sample escapes it.
class RunGuard {
 public:
  RunGuard() {
    void* const shared =
        mmap(nullptr, sizeof(Wards), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
      return;
    }
    wards_ = new (shared) Wards;
    std::array<int, 2> ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      return;
    }
    lifeline_ = ends[1];
    guard_ = fork();
    if (guard_ == 0) {
      stand_guard(ends[0]);
    }
    close(ends[0]);
  }

  ~RunGuard() {
    look_after({});
    close(lifeline_);
    if (guard_ > 0) {
      waitpid(guard_, nullptr, 0);
    }
    if (wards_ != nullptr) {
      munmap(wards_, sizeof(Wards));
    }
  }

  RunGuard(const RunGuard&) = delete;
  RunGuard& operator=(const RunGuard&) = delete;

  /// These processes, and the process groups that they lead, replace the earlier ones.
  void look_after(std::span<const std::uint32_t> pids) {
    if (wards_ != nullptr) {
      const std::size_t count = std::min(pids.size(), wards_->pids.size());
      std::copy_n(pids.begin(), count, wards_->pids.begin());
      wards_->count = count;
    }
  }

 private:
  struct Wards {
    std::array<std::uint32_t, 16000> pids;
    std::atomic<std::size_t> count{0};
  };

  /// The child of a threaded process may not allocate.
  [[noreturn]] void stand_guard(int pipe_end) const {
    // Out of reach of a signal to cuperturb's group or name.
    setsid();
    prctl(PR_SET_NAME, "run-guard");
    close(lifeline_);
    // It must not hold the result's lock, nor a pipe that somebody reads to its end.
    for (int descriptor = 0; descriptor < pipe_end; ++descriptor) {
      close(descriptor);
    }
    for (char nothing = 0; read(pipe_end, &nothing, 1) < 0 && errno == EINTR;) {
    }
    // Asked first, a rank's agent ends its own descendants, even those that no sample has seen.
    constexpr int polls_in_three_seconds = 300;
    constexpr timespec between_polls{.tv_sec = 0, .tv_nsec = 10'000'000};
    std::span left = send(SIGTERM, {wards_->pids.data(), wards_->count.load()});
    for (int poll = 0; poll < polls_in_three_seconds && !left.empty(); ++poll) {
      nanosleep(&between_polls, nullptr);
      left = send(0, left);
    }
    send(SIGKILL, left);
    _exit(0);
  }

  /// Signals each process and its group. Returns those that exist, so that no number is signalled
  /// once another process may have taken it.
  static std::span<std::uint32_t> send(int signal, std::span<std::uint32_t> pids) {
    const auto gone = std::remove_if(pids.begin(), pids.end(), [signal](std::uint32_t pid) {
      return kill(-static_cast<pid_t>(pid), signal) != 0 &&
             kill(static_cast<pid_t>(pid), signal) != 0;
    });
    return {pids.begin(), gone};
  }

  Wards* wards_ = nullptr;
  int lifeline_ = -1;  ///< Nothing is written to it: the guard wakes when it is closed.
  pid_t guard_ = -1;
};

}  // namespace cuperturb
