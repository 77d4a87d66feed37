#include "tests/doubles/cupti/activity_queue.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

#include "tests/doubles/cupti/faults.hpp"

namespace cuperturb::doubles::cupti {
namespace {

std::uint64_t bit_of(CUpti_ActivityKind kind) {
  return std::uint64_t{1} << (static_cast<unsigned>(kind) % 64);
}

std::atomic_ref<std::uint32_t> kind_at(std::uint8_t* record) {
  return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(record));
}

/// Tells whether the record is now finished.
bool finish_record(std::uint8_t* record, const Schedule& schedule, std::uint64_t now, bool forced) {
  if (schedule.end <= now) {
    const std::array times{schedule.start, schedule.end};
    static std::atomic<std::int64_t> untimed_left = number_setting("FAKE_CUPTI_UNTIMED", 0);
    if (--untimed_left < 0) {
      std::memcpy(record + schedule.start_offset, times.data(), sizeof times);
    }
  } else if (!forced) {
    return false;
  }
  kind_at(record) &= ~unfinished_bit;
  return true;
}

}  // namespace

std::uint64_t to_ticks(std::uint64_t monotonic_ns) {
  constexpr std::uint64_t epoch = 1'700'000'000'000'000'000;
  return epoch + monotonic_ns;
}

std::uint64_t now_ticks() {
  return to_ticks(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

std::size_t record_bytes(CUpti_ActivityKind kind) {
  // More than the headers' layouts need, as with a library that is newer than its client.
  constexpr std::size_t growth = 16;
  switch (kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return sizeof(CUpti_ActivityKernel9) + growth;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return sizeof(CUpti_ActivityMemcpy5) + growth;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return sizeof(CUpti_ActivityMemcpyPtoP4) + growth;
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return sizeof(CUpti_ActivityMemset4) + growth;
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
      return sizeof(CUpti_ActivityGraphTrace) + growth;
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return sizeof(CUpti_ActivityAPI) + growth;
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION:
      return sizeof(CUpti_ActivitySynchronization) + growth;
    case CUPTI_ACTIVITY_KIND_MARKER:
      return sizeof(CUpti_ActivityMarker2) + growth;
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
      return sizeof(CUpti_ActivityOverhead) + growth;
    case CUPTI_ACTIVITY_KIND_DEVICE:
      return sizeof(CUpti_ActivityDevice4) + growth;
    case CUPTI_ACTIVITY_KIND_CONTEXT:
      return sizeof(CUpti_ActivityContext) + growth;
    case CUPTI_ACTIVITY_KIND_STREAM:
      return sizeof(CUpti_ActivityStream) + growth;
    default:
      return 0;
  }
}

void ActivityQueue::register_client(CUpti_BuffersCallbackRequestFunc request,
                                    CUpti_BuffersCallbackCompleteFunc complete) {
  const std::scoped_lock lock(mutex_);
  require_of_client(buffers_.empty() || !setting("FAKE_CUPTI_TAKEOVER_AT").empty(),
                    "no buffer passes from one client to the next");
  request_ = request;
  complete_ = complete;
}

void ActivityQueue::enable(CUpti_ActivityKind kind, bool enabled) {
  if (enabled) {
    enabled_kinds_ |= bit_of(kind);
  } else {
    enabled_kinds_ &= ~bit_of(kind);
  }
}

bool ActivityQueue::is_enabled(CUpti_ActivityKind kind) const {
  return (enabled_kinds_ & bit_of(kind)) != 0;
}

void ActivityQueue::add_bytes(CUpti_ActivityKind kind, const void* record, std::size_t bytes,
                              const Schedule& schedule) {
  const std::scoped_lock lock(mutex_);
  const std::size_t room = record_bytes(kind);
  const bool fits = !buffers_.empty() && buffers_.back().used_bytes + room <= buffers_.back().bytes;
  if (!fits && !request_buffer()) {
    ++dropped;
    return;
  }
  HeldBuffer& buffer = buffers_.back();
  std::uint8_t* const place = buffer.memory + buffer.used_bytes;
  buffer.used_bytes += room;
  std::memcpy(place + sizeof kind, static_cast<const std::uint8_t*>(record) + sizeof kind,
              bytes - sizeof kind);
  const bool finished = schedule.end == 0;
  kind_at(place) = static_cast<std::uint32_t>(kind) | (finished ? 0 : unfinished_bit);
  if (!finished) {
    buffer.unfinished.push_back({place, schedule});
  }
}

bool ActivityQueue::request_buffer() {
  HeldBuffer buffer;
  std::size_t most_records = 0;
  if (request_ != nullptr) {
    request_(&buffer.memory, &buffer.bytes, &most_records);
  }
  if (buffer.memory == nullptr) {
    constexpr std::uint32_t version_12_9 = 27;
    require_of_client(number_setting("FAKE_CUPTI_VERSION", version_12_9) >= version_12_9,
                      "never refuse a buffer before CUDA 12.9");
    return false;
  }
  if (client_zeroes_buffers) {
    require_of_client(buffer.memory[0] == 0 &&
                          std::memcmp(buffer.memory, buffer.memory + 1, buffer.bytes - 1) == 0,
                      "a buffer promised to be zeroed is");
  } else {
    std::memset(buffer.memory, 0, buffer.bytes);
  }
  buffers_.push_back(buffer);
  return true;
}

void ActivityQueue::signal(std::uint64_t time) {
  const std::scoped_lock lock(mutex_);
  for (HeldBuffer& buffer : buffers_) {
    for (auto& [record, schedule] : buffer.unfinished) {
      if (schedule.ends_on_signal) {
        schedule.end = std::clamp(time, schedule.start, schedule.end);
      }
    }
  }
}

bool ActivityQueue::flush(bool forced) {
  require_of_client(getpid() == process_, "no flush in a forked child");
  const std::scoped_lock lock(mutex_);
  if (complete_ != nullptr && setting("FAKE_CUPTI_HOARD").empty()) {
    deliver(forced);
  }
  return complete_ != nullptr;
}

void ActivityQueue::deliver(bool forced) {
  const std::uint64_t now = now_ticks();
  buffers_.remove_if([&](HeldBuffer& buffer) {
    std::erase_if(buffer.unfinished, [&](const Unfinished& work) {
      return finish_record(work.record, work.schedule, now, forced);
    });
    if (buffer.unfinished.empty()) {
      complete_(nullptr, 0, buffer.memory, buffer.bytes, buffer.used_bytes);
    }
    return buffer.unfinished.empty();
  });
}

ActivityQueue& activity_queue() {
  static auto* const queue = new ActivityQueue;  // Used by exit handlers.
  return *queue;
}

}  // namespace cuperturb::doubles::cupti
