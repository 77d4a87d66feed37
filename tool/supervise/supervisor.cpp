#include "tool/supervise/supervisor.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <limits>

#include "tool/supervise/proc_files.hpp"
#include "tool/supervise/process_sampler.hpp"

namespace cuperturb {
namespace {

constexpr Nanoseconds shortest_period = 10 * millisecond;
constexpr Nanoseconds longest_period = 1 * second;
// Sampling takes at most this fraction of one CPU, however many threads there are.
constexpr Nanoseconds idle_per_unit_of_work = 100;
// A profiler may still be writing its report; a daemon would never end.
constexpr Nanoseconds patience_with_stragglers = 5 * second;
constexpr Nanoseconds patience_after_asking_to_stop = 1 * second;

Nanoseconds to_nanoseconds(const timeval& time) {
  return time.tv_sec * second + time.tv_usec * microsecond;
}

class Supervisor {
 public:
  Supervisor(const Launch& launch, SignalWatch& signals, const std::function<void()>& on_sample)
      : signals_(signals), on_sample_(on_sample) {
    // Orphans become our children, so that none escapes.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    result_.started = last_sample_ = clock_now();
    root_ = spawn(launch, signals.original_mask());
    result_.root_pid = static_cast<std::uint32_t>(root_);
  }

  Supervision watch(std::optional<Nanoseconds> timeout) && {
    const Nanoseconds deadline =
        timeout ? result_.started + *timeout : std::numeric_limits<Nanoseconds>::max();
    watch_until(deadline, [this] { return root_has_ended() || signals_.interrupted(); });
    if (signals_.interrupted() || !root_has_ended()) {
      stop_everything();
      result_.ending = signals_.interrupted() ? Ending::interrupted : Ending::timed_out;
    } else {
      watch_until(clock_now() + patience_with_stragglers,
                  [this] { return sampler_.running().empty() || signals_.interrupted(); });
    }
    result_.all_ended = had_stragglers_ || !root_has_ended() ? clock_now() : result_.root_ended;
    result_.root_ended = root_has_ended() ? result_.root_ended : result_.all_ended;
    result_.peak_memory_bytes = sampler_.peak_memory_bytes();
    result_.processes = sampler_.processes();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool root_has_ended() const { return result_.root_ended != 0; }

  void watch_until(Nanoseconds deadline, const std::function<bool()>& done) {
    while (!done() && clock_now() < deadline) {
      signals_.sleep(std::min(next_sample_, deadline) - clock_now());
      reap_children();
      if (clock_now() >= next_sample_) {
        sample();
      }
    }
  }

  void sample() {
    const Nanoseconds now = clock_now();
    const Nanoseconds cpu_before = clock_now(CLOCK_THREAD_CPUTIME_ID);
    sampler_.sample();
    const Nanoseconds cost = clock_now(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
    const Nanoseconds period =
        std::clamp(cost * idle_per_unit_of_work, shortest_period, longest_period);
    // The first samples come sooner, to catch a short program at all.
    next_sample_ = now + std::min(period, now - result_.started + millisecond);
    result_.longest_sampling_gap = std::max(result_.longest_sampling_gap, now - last_sample_);
    last_sample_ = now;
    had_stragglers_ |= root_has_ended() && !sampler_.running().empty();
    on_sample_();
  }

  void reap_children() {
    siginfo_t child{};
    // Looking before reaping leaves the child's final counters readable.
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0) {
      if (child.si_pid == root_) {
        result_.root_ended = clock_now();
        result_.ending = child.si_code == CLD_EXITED ? Ending::exited : Ending::signalled;
        result_.code = child.si_status;
      }
      if (root_has_ended()) {
        sample();
      }
      rusage usage{};
      wait4(child.si_pid, nullptr, 0, &usage);
      result_.cpu_time += to_nanoseconds(usage.ru_utime) + to_nanoseconds(usage.ru_stime);
      child = {};
    }
  }

  void stop_everything() {
    const auto all_ended = [this] { return root_has_ended() && sampler_.running().empty(); };
    // Twice SIGKILL, for children born while the first was under way.
    for (const int signal : {SIGTERM, SIGKILL, SIGKILL}) {
      sample();
      for (const std::uint32_t pid : sampler_.running()) {
        kill(static_cast<pid_t>(pid), signal);
      }
      watch_until(clock_now() + patience_after_asking_to_stop, all_ended);
    }
  }

  SignalWatch& signals_;
  const std::function<void()>& on_sample_;
  ProcessSampler sampler_;
  Supervision result_;
  pid_t root_ = 0;
  Nanoseconds last_sample_ = 0;
  Nanoseconds next_sample_ = 0;
  bool had_stragglers_ = false;
};

}  // namespace

Supervision supervise(const Launch& launch, std::optional<Nanoseconds> timeout,
                      SignalWatch& signals, const std::function<void()>& on_sample) {
  return Supervisor(launch, signals, on_sample).watch(timeout);
}

}  // namespace cuperturb
