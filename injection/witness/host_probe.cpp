#include "injection/witness/host_probe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "injection/common/host_state.hpp"
#include "injection/common/trace_writer.hpp"
#include "injection/witness/device_state.hpp"
#include "injection/witness/ticks.hpp"

namespace cuperturb::witness {
namespace {

// A probe is followed by a pause of this many times its length, which keeps it under 0.2%.
constexpr std::uint64_t pause_in_probes = 600;
// The quickest of a few pieces counts, which leaves out cold caches and interrupts.
constexpr int pieces = 4;
constexpr std::uint64_t no_probe_due = std::numeric_limits<std::uint64_t>::max();

// Only the thread that has claimed the probe touches these.
constinit std::uint64_t usual_length = 0;
constinit bool has_schedstat = true;

/// Independent chains of loads and arithmetic keep a core's units busy, as an interpreter does. So
/// the time follows both the clock and a neighbour on the same core. Changing this work would make
/// stored probes incomparable.
[[gnu::noinline]] void do_fixed_work() {
  constexpr int turns = 1500;
  constexpr std::size_t slots = 256;
  std::array<std::uint32_t, slots> table{};
  std::uint32_t a = 1;
  std::uint32_t b = 2;
  std::uint32_t c = 3;
  std::uint32_t d = 4;
  for (int turn = 0; turn < turns; ++turn) {
    a = a * 5 + 1;
    b = (b ^ (b >> 3U)) + a;
    c += table[a % slots] ^ b;
    d = d * 3 + table[b % slots];
    // Nothing may be folded or vectorized.
    asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(table.data()) : "memory");
  }
}

/// How long this thread has stood ready without a CPU; zero where the kernel does not say. A probe
/// is too short to lose its CPU, so only this shows other work on the host.
std::uint64_t time_without_cpu() {
  const int descriptor =
      has_schedstat ? open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC) : -1;
  has_schedstat = descriptor >= 0;
  if (!has_schedstat) {
    return 0;
  }
  std::array<char, 64> text{};
  const ssize_t length = read(descriptor, text.data(), text.size() - 1);
  close(descriptor);
  const char* const second_field = length > 0 ? std::strchr(text.data(), ' ') : nullptr;
  return second_field != nullptr ? std::strtoull(second_field, nullptr, 10) : 0;
}

}  // namespace

void start_host_probe() {
  usual_length = 0;
  host_probe_detail::next_due = 0;
}

void host_probe_detail::probe(std::uint64_t now) {
  std::uint64_t due = next_due.load(std::memory_order_relaxed);
  if (now < due || !next_due.compare_exchange_strong(due, no_probe_due)) {
    return;
  }
  const injection::HostStateGuard guard;
  format::HostProbeRecord record{};
  for (int piece = 0; piece < pieces; ++piece) {
    const std::uint64_t begin = ticks();
    do_fixed_work();
    if (const std::uint64_t end = ticks(); piece == 0 || end - begin < record.end - record.begin) {
      record.begin = begin;
      record.end = end;
    }
  }
  record.cpu_wait_ns = time_without_cpu();
  injection::append(record);

  // A probe that lost its CPU must not put off the next, since then they matter most.
  const std::uint64_t length = ticks() - now;
  usual_length = std::min(
      length, usual_length == 0 ? (record.end - record.begin) * pieces * 4 : 2 * usual_length);
  note_gpu_memory_if_due();
  next_due.store(now + length + pause_in_probes * usual_length, std::memory_order_release);
}

}  // namespace cuperturb::witness
