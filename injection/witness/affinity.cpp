#include "injection/witness/affinity.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ctime>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/syscall.hpp"
#include "injection/witness/ticks.hpp"

namespace cuperturb::witness {
namespace {

constinit NextFunction<int (*)(pid_t, std::size_t, const cpu_set_t*)> next_sched_setaffinity(
    "sched_setaffinity");
constinit NextFunction<int (*)(pthread_t, std::size_t, const cpu_set_t*)> next_pthread_setaffinity(
    "pthread_setaffinity_np");

/// The mask is read back, since the kernel drops CPUs that are absent or outside the cpuset.
template <typename Record>
void append_with_mask(Record record, pid_t thread, std::string_view text) {
  alignas(cpu_set_t) std::array<char, max_mask_bytes + NAME_MAX> tail{};
  const long mask_bytes =
      raw_syscall(SYS_sched_getaffinity, {thread, max_mask_bytes, reinterpret_cast<long>(&tail)});
  if (mask_bytes <= 0) {  // The thread has ended since.
    injection::count_lost_records(1);
    return;
  }
  const std::size_t text_bytes = std::min<std::size_t>(text.size(), NAME_MAX);
  std::copy_n(text.begin(), text_bytes, tail.begin() + mask_bytes);
  record.mask_bytes = static_cast<std::uint32_t>(mask_bytes);
  record.time = ticks();
  injection::append(record, {tail.data(), mask_bytes + text_bytes});
  keep_ticks_mapped(record.time);
}

/// libc does not tell another thread's id, but the kernel's name for its CPU clock holds it.
pid_t thread_id_of(pthread_t thread) {
  constexpr int clock_type_bits = 3;
  clockid_t clock = 0;
  return pthread_getcpuclockid(thread, &clock) == 0 ? ~(clock >> clock_type_bits) : -1;
}

}  // namespace

void find_next_affinity_functions() {
  next_sched_setaffinity.get();
  next_pthread_setaffinity.get();
}

void record_thread_start(pid_t creator, std::string_view routine_module,
                         std::uint64_t routine_offset) {
  format::ThreadRecord record{};
  record.creator = creator;
  record.routine_offset = routine_offset;
  append_with_mask(record, 0, routine_module);
}

void record_affinity_change(pid_t target, std::string_view setter) {
  format::AffinityRecord record{};
  record.target = target == 0 ? current_thread_id() : target;
  append_with_mask(record, target, setter);
}

CUPERTURB_INTERPOSER int sched_setaffinity(pid_t thread, std::size_t bytes,
                                           const cpu_set_t* mask) noexcept {
  ensure_started();
  const int result = next_sched_setaffinity.get()(thread, bytes, mask);
  if (result == 0) {
    record_affinity_change(thread, module_at(__builtin_return_address(0)).file_name);
  }
  return result;
}

CUPERTURB_INTERPOSER int pthread_setaffinity_np(pthread_t thread, std::size_t bytes,
                                                const cpu_set_t* mask) noexcept {
  ensure_started();
  const pid_t target = thread_id_of(thread);
  const int result = next_pthread_setaffinity.get()(thread, bytes, mask);
  if (result == 0) {
    record_affinity_change(target, module_at(__builtin_return_address(0)).file_name);
  }
  return result;
}

}  // namespace cuperturb::witness
