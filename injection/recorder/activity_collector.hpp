// Lends buffers to CUPTI, and moves the records in them into the trace.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "injection/recorder/buffer_pool.hpp"
#include "injection/recorder/cupti_library.hpp"
#include "injection/recorder/record_store.hpp"

namespace cuperturb::recorder {

class ActivityCollector {
 public:
  explicit ActivityCollector(const Cupti& cupti);

  /// A zeroed buffer, or an empty one when too many are out: CUPTI then drops records and counts
  /// them, which disturbs the program less than making it wait.
  Buffer lend_buffer() noexcept;
  /// Stores the records of a buffer that came back, and takes it back.
  void collect(Buffer filled);
  /// Takes a buffer back unread, without a lock.
  void discard(std::uint8_t* buffer) noexcept;

  /// Has CUPTI return every buffer whose work has all finished.
  void flush_finished();
  /// Has it return the rest too. Work that is still running is left without times.
  void flush_everything();

  [[nodiscard]] bool has_buffers_out() const { return buffers_lent_ > buffers_returned_; }

  /// Stores the finished records at the front of the buffers that CUPTI still holds. One running
  /// kernel keeps a whole buffer from coming back, so a busy or hung process that is killed would
  /// otherwise leave next to nothing; and a forced flush would cost that kernel its times.
  void read_ahead();

 private:
  /// How far one lent buffer has been read. Null stands for its beginning.
  struct Progress {
    CUpti_Activity* last_stored = nullptr;
    CUpti_Activity* last_seen_finished = nullptr;
  };

  void read_ahead_in(Buffer buffer);
  CUptiResult advance(Buffer buffer, CUpti_Activity*& activity) const;
  void count_dropped_records();

  const Cupti& cupti_;
  BufferPool large_buffers_;
  /// CUPTI holds one buffer for each thread, so a program with hundreds needs many more.
  BufferPool small_buffers_;
  std::atomic<std::uint64_t> buffers_lent_ = 0;
  std::atomic<std::uint64_t> buffers_returned_ = 0;

  /// Guards the members below. CUPTI's callback takes it, so a holder may ask CUPTI only for what
  /// needs none of its locks: the next record, a call's name and the time.
  std::mutex reading_;
  RecordStore store_;
  std::unordered_map<const std::uint8_t*, Progress> progress_;
};

}  // namespace cuperturb::recorder
