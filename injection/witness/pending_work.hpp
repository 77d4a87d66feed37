#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>

#include "cuperturb/trace_format.hpp"
#include "injection/witness/driver_abi.hpp"

namespace cuperturb::witness {

/// The streams on which the program may still have work running. When in doubt, it has.
class PendingWork {
 public:
  void add(const format::CallRecord& submission);
  void waited(const format::CallRecord& wait);

  /// Before a handle becomes invalid. The work behind it can outlive it.
  void stream_goes(Word stream);
  void context_goes();

  /// For the calling thread's context. Asks the driver, without blocking.
  [[nodiscard]] bool has_all_ended();

 private:
  struct Queue {
    Word context = 0;
    Word stream = 0;
    pid_t owner = 0;  ///< Of a per-thread stream, which no other thread can query.

    bool operator==(const Queue&) const = default;
  };
  struct BusyQueue {
    Queue queue;
    std::uint64_t submitted_at = 0;
  };

  static Queue queue_of(Word stream);
  template <typename Predicate>
  void remove_if(Predicate is_done);

  std::array<BusyQueue, 256> busy_{};
  std::size_t busy_count_ = 0;
  /// When work was last lost from sight, or zero. Only a later context wait accounts for it.
  std::uint64_t lost_sight_at_ = 0;
};

}  // namespace cuperturb::witness
