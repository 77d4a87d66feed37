#include "injection/common/trace_writer.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <limits>

#include <array>
#include <charconv>
#include "injection/common/host_state.hpp"
#include "injection/common/process_record.hpp"

namespace cuperturb::injection {
namespace {

using namespace writer_detail;

/// A full disk must not cost every later append its system calls.
constexpr unsigned appends_between_retries = 1024;

constinit TraceFile trace_file;
constinit TickSource tick_source = nullptr;
constinit pthread_key_t thread_exit_key{};

/// Takes the tightest of a few tries, since any one may be interrupted.
format::ClockPair read_clock_pair() {
  constexpr int tries = 3;
  format::ClockPair best{};
  std::uint64_t best_spread = std::numeric_limits<std::uint64_t>::max();
  for (int attempt = 0; attempt < tries; ++attempt) {
    const std::uint64_t before = tick_source();
    const std::uint64_t now = monotonic_ns();
    const std::uint64_t spread = tick_source() - before;
    if (spread < best_spread) {
      best_spread = spread;
      best = {before + spread / 2, now};
    }
  }
  return best;
}

/// A pinned chunk is left for its first pin to unmap.
void drop_chunk() {
  const Mapping chunk = cursor.chunk;
  const bool pinned = cursor.pins != 0;
  cursor.chunk = {};
  cursor.used_bytes = 0;
  cursor.pins = 0;
  if (!pinned) {
    chunk.unmap();
  }
}

bool prepare_process() {
  void* const page =
      mmap(nullptr, page_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED ||
      pthread_key_create(&thread_exit_key, [](void*) { drop_chunk(); }) != 0) {
    return false;
  }
  header_slot = static_cast<format::FileHeader**>(page);
  if (madvise(page, page_bytes(), MADV_WIPEONFORK) != 0) {
    pthread_atfork(nullptr, nullptr, [] { *header_slot.load() = nullptr; });
  }
  return true;
}

/// Chunks start small, for most threads write a record or two, and double.
bool start_chunk(std::size_t record_bytes) {
  const std::size_t planned = std::min(2 * cursor.chunk.bytes, huge_page_bytes);
  const std::size_t needed = sizeof(format::ChunkHeader) + record_bytes;
  drop_chunk();
  const Mapping chunk = trace_file.map_more(round_up(std::max(planned, needed), page_bytes()));
  if (chunk.begin == nullptr) {
    return false;
  }
  auto* const header = reinterpret_cast<format::ChunkHeader*>(chunk.begin);
  header->thread = static_cast<std::uint32_t>(syscall(SYS_gettid));
  header->bytes = chunk.bytes;
  header->opened = read_clock_pair();
  std::atomic_ref(header->magic).store(format::chunk_magic, std::memory_order_release);
  cursor.used_bytes = sizeof *header;
  cursor.chunk = chunk;
  pthread_setspecific(thread_exit_key, &cursor);
  return true;
}

bool change_chunk(const format::FileHeader* file, std::size_t record_bytes) {
  if (cursor.file != file) {
    drop_chunk();
    cursor = {};
    cursor.file = file;
  }
  if (cursor.appends_until_retry != 0) {
    --cursor.appends_until_retry;
    return false;
  }
  if (cursor.changing_chunk || !owns_trace()) {
    return false;
  }
  const HostStateGuard guard;
  cursor.changing_chunk = true;
  const bool started = start_chunk(record_bytes);
  cursor.changing_chunk = false;
  cursor.appends_until_retry = started ? 0 : appends_between_retries;
  return started;
}

}  // namespace

bool writer_detail::make_room(const format::FileHeader* file, std::size_t record_bytes) noexcept {
  const bool changed = change_chunk(file, record_bytes);
  if (!changed) {
    count_lost_records(1);
  }
  return changed;
}

std::uint64_t monotonic_ns() noexcept {
  constexpr std::uint64_t ns_per_second = 1'000'000'000;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * ns_per_second + now.tv_nsec;
}

bool open_trace(format::Source source, TickSource ticks) noexcept {
  if (owns_trace()) {
    return true;
  }
  const HostStateGuard guard;
  const bool forked = header_slot != nullptr;
  if (!forked && !prepare_process()) {
    return false;
  }
  format::FileHeader* const header = trace_file.create(source);
  if (header == nullptr) {
    return false;
  }
  tick_source = ticks;
  header->major = format::major_version;
  header->minor = format::minor_version;
  header->source = source;
  header->pid = getpid();
  header->parent_pid = getppid();
  header->opened = read_clock_pair();
  header->magic = format::file_magic;
  std::atomic_ref(*header_slot.load()).store(header, std::memory_order_release);
  append_process_record(forked);
  return true;
}

bool owns_trace() noexcept {
  const format::FileHeader* const header = live_header();
  return header != nullptr && header->pid == static_cast<std::uint32_t>(getpid());
}

void close_trace() noexcept {
  if (owns_trace()) {
    live_header()->closed = read_clock_pair();
  }
}

void note_exit_status(int status) noexcept {
  if (owns_trace()) {
    live_header()->exit_status = static_cast<std::uint8_t>(status);
  }
}

void note_child_exit(std::uint32_t child, int wait_status) noexcept {
  const HostStateGuard guard;
  std::array<char, 96> line{};
  char* end = line.data();
  for (const std::uint64_t number :
       {monotonic_ns(), std::uint64_t{child}, static_cast<std::uint64_t>(getpid()),
        static_cast<std::uint64_t>(wait_status)}) {
    end = std::to_chars(end, &line.back(), number).ptr;
    *end++ = ' ';
  }
  end[-1] = '\n';
  trace_file.append_beside(format::exits_file_name, {line.data(), end});
}

void count_lost_records(std::uint64_t count) noexcept {
  if (format::FileHeader* const header = live_header()) {
    std::atomic_ref(header->lost_records).fetch_add(count, std::memory_order_relaxed);
  }
}

void append_notice(format::NoticeCode code, std::string_view text) noexcept {
  if (live_header() != nullptr) {
    append(format::NoticeRecord{{}, code, tick_source()}, text);
  }
}

void append_clock_pair() noexcept {
  if (live_header() != nullptr) {
    append(format::ClockRecord{{}, 0, read_clock_pair()});
  }
}

}  // namespace cuperturb::injection
