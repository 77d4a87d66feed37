#include "injection/witness/launch_count.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <atomic>
#include <climits>
#include <cstdlib>
#include <string_view>

#include "cuperturb/environment.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/syscall.hpp"

namespace cuperturb::witness {
namespace {

constexpr std::uint64_t nobody_waits = UINT64_MAX;

constinit std::atomic<std::uint64_t> launches_made{0};
/// A sleeper lowers this before it reads the count, and a launch raises the count before it reads
/// this, so one of them sees the other. Launches short of it make no system call.
constinit std::atomic<std::uint64_t> nearest_goal{nobody_waits};
/// The futex. Each step wakes every sleeper, and those still short of their goal set it again.
constinit std::atomic<std::uint32_t> goals_reached{0};

void use_futex(long operation, long value) {
  raw_syscall(SYS_futex, {reinterpret_cast<long>(&goals_reached), operation, value});
}

void lower_goal_to(std::uint64_t count) {
  std::uint64_t goal = nearest_goal;
  while (count < goal && !nearest_goal.compare_exchange_weak(goal, count)) {
  }
}

}  // namespace

void start_launch_count() {
  const char* const setting = std::getenv(environment::count_launches);
  launches_made = 0;
  nearest_goal = nobody_waits;
  launch_count_detail::is_enabled = setting != nullptr && std::string_view(setting) == "1";
}

void launch_count_detail::count_if_launch(const format::CallRecord& call) {
  constexpr unsigned not_a_submission =
      format::call_failed | format::call_captured | format::call_nested | format::call_by_tool;
  const bool is_launch =
      call.call == format::CallKind::kernel_launch || call.call == format::CallKind::graph_launch;
  if (!is_launch || (call.flags & not_a_submission) != 0) {
    return;
  }
  const std::uint64_t made = ++launches_made;
  if (made >= nearest_goal) {
    nearest_goal = nobody_waits;
    ++goals_reached;
    use_futex(FUTEX_WAKE_PRIVATE, INT_MAX);
  }
}

/// Returns 0 once this process has made `count` launches, or -1 at once if they are not counted.
extern "C" [[gnu::visibility("default")]] int cuperturb_await_launches(std::uint64_t count) {
  ensure_started();
  if (!launch_count_detail::is_enabled) {
    return -1;
  }
  while (true) {
    const std::uint32_t reached = goals_reached;
    lower_goal_to(count);
    if (launches_made >= count) {
      return 0;
    }
    use_futex(FUTEX_WAIT_PRIVATE, reached);
  }
}

}  // namespace cuperturb::witness
