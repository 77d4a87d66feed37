#include "injection/witness/child_exits.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {
namespace {

constinit NextFunction<pid_t (*)(int*)> next_wait("wait");
constinit NextFunction<pid_t (*)(pid_t, int*, int)> next_waitpid("waitpid");
constinit NextFunction<pid_t (*)(int*, int, rusage*)> next_wait3("wait3");
constinit NextFunction<pid_t (*)(pid_t, int*, int, rusage*)> next_wait4("wait4");
constinit NextFunction<int (*)(idtype_t, id_t, siginfo_t*, int)> next_waitid("waitid");

/// `status` is null if the caller does not ask for it.
template <typename Wait>
pid_t wait_and_note(int* status, Wait wait) {
  int unasked = 0;
  int* const answer = status != nullptr ? status : &unasked;
  const pid_t child = wait(answer);
  if (child > 0 && (WIFEXITED(*answer) || WIFSIGNALED(*answer))) {
    injection::note_child_exit(child, *answer);
  }
  return child;
}

}  // namespace

void find_next_wait_functions() {
  next_wait.get();
  next_waitpid.get();
  next_wait3.get();
  next_wait4.get();
  next_waitid.get();
}

CUPERTURB_INTERPOSER pid_t wait(int* status) {
  return wait_and_note(status, next_wait.get());
}

CUPERTURB_INTERPOSER pid_t waitpid(pid_t child, int* status, int options) {
  return wait_and_note(status, [&](int* own) { return next_waitpid.get()(child, own, options); });
}

CUPERTURB_INTERPOSER pid_t wait3(int* status, int options, rusage* usage) noexcept {
  return wait_and_note(status, [&](int* own) { return next_wait3.get()(own, options, usage); });
}

CUPERTURB_INTERPOSER pid_t wait4(pid_t child, int* status, int options, rusage* usage) noexcept {
  return wait_and_note(status,
                       [&](int* own) { return next_wait4.get()(child, own, options, usage); });
}

CUPERTURB_INTERPOSER int waitid(idtype_t type, id_t id, siginfo_t* child, int options) {
  const int result = next_waitid.get()(type, id, child, options);
  if (result == 0 && child != nullptr && child->si_pid > 0) {
    if (child->si_code == CLD_EXITED) {
      injection::note_child_exit(child->si_pid, W_EXITCODE(child->si_status, 0));
    } else if (child->si_code == CLD_KILLED || child->si_code == CLD_DUMPED) {
      injection::note_child_exit(child->si_pid, W_EXITCODE(0, child->si_status));
    }
  }
  return result;
}

}  // namespace cuperturb::witness
