#include "injection/recorder/activity_collector.hpp"

#include <cstdlib>

#include "injection/recorder/failure.hpp"

namespace cuperturb::recorder {
namespace {

// 32 MiB and 16 MiB at the most.
constexpr std::size_t large_buffer_count = 64;
constexpr std::size_t large_buffer_bytes = std::size_t{512} << 10U;
constexpr std::size_t small_buffer_count = 2048;
constexpr std::size_t small_buffer_bytes = std::size_t{8} << 10U;

}  // namespace

ActivityCollector::ActivityCollector(const Cupti& cupti)
    : cupti_(cupti),
      large_buffers_(large_buffer_count, large_buffer_bytes),
      small_buffers_(small_buffer_count, small_buffer_bytes),
      store_(cupti) {}

Buffer ActivityCollector::lend_buffer() noexcept {
  Buffer buffer = large_buffers_.lend();
  if (buffer.empty()) {
    buffer = small_buffers_.lend();
  }
  if (buffer.empty() && !cupti_.survives_refused_buffer()) {
    if (void* const spare = std::calloc(1, small_buffer_bytes)) {
      buffer = {static_cast<std::uint8_t*>(spare), small_buffer_bytes};
    }
  }
  if (!buffer.empty()) {
    ++buffers_lent_;
  }
  return buffer;
}

void ActivityCollector::collect(Buffer filled) {
  const std::lock_guard lock(reading_);
  const auto progress = progress_.extract(filled.data());
  CUpti_Activity* activity = progress ? progress.mapped().last_stored : nullptr;
  CUptiResult result = CUPTI_SUCCESS;
  while ((result = advance(filled, activity)) == CUPTI_SUCCESS) {
    store_.store(convert_activity(*activity));
  }
  if (result != CUPTI_ERROR_MAX_LIMIT_REACHED) {
    // An unreadable record hides those after it. How many is unknown, but not zero.
    injection::count_lost_records(1);
  }
  discard(filled.data());
}

void ActivityCollector::discard(std::uint8_t* buffer) noexcept {
  const bool pooled = large_buffers_.take_back(buffer) || small_buffers_.take_back(buffer);
  if (!pooled && !cupti_.survives_refused_buffer()) {
    std::free(buffer);
  }
  ++buffers_returned_;
}

void ActivityCollector::flush_finished() {
  cupti_.check(cupti_.flush_all(0), "hand over its records");
  count_dropped_records();
  injection::append_clock_pair();
}

void ActivityCollector::flush_everything() {
  const std::uint64_t returned = buffers_returned_;
  const bool some_are_out = buffers_lent_ > returned;
  cupti_.check(cupti_.flush_all(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), "hand over its last records");
  count_dropped_records();
  // Registering for buffers needs no subscription, and silently replaces whoever had done so.
  const std::lock_guard delivery_in_progress(reading_);
  if (some_are_out && buffers_returned_ == returned) {
    throw OtherToolPresent("another CUPTI client in the program took over the records");
  }
}

void ActivityCollector::read_ahead() {
  const std::lock_guard lock(reading_);
  for (const BufferPool* pool : {&large_buffers_, &small_buffers_}) {
    for (const Buffer buffer : pool->lent_buffers()) {
      read_ahead_in(buffer);
    }
  }
}

/// CUPTI completes records in place, and promises nothing about the order of its writes. So a
/// record is stored only on the visit after the one that found it finished.
void ActivityCollector::read_ahead_in(Buffer buffer) {
  auto& [stored, seen] = progress_[buffer.data()];
  while (stored != seen && advance(buffer, stored) == CUPTI_SUCCESS) {
    store_.store(convert_activity(*stored));
  }
  for (auto* next = seen; advance(buffer, next) == CUPTI_SUCCESS && is_finished(*next);) {
    seen = next;
  }
}

/// Leaves `activity` alone unless there is a next one.
CUptiResult ActivityCollector::advance(Buffer buffer, CUpti_Activity*& activity) const {
  if (buffer.empty()) {
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  }
  CUpti_Activity* next = activity;
  const CUptiResult result = cupti_.next_record(buffer.data(), buffer.size(), &next);
  if (result == CUPTI_SUCCESS) {
    activity = next;
  }
  return result;
}

void ActivityCollector::count_dropped_records() {
  std::size_t dropped = 0;
  cupti_.check(cupti_.take_dropped_count(nullptr, 0, &dropped), "count the records it dropped");
  injection::count_lost_records(dropped);
}

}  // namespace cuperturb::recorder
