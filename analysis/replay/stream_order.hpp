// CUDA's ordering rules, for calls that name their streams and events as the witness's do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// Takes the program's own successful calls, in order.
class StreamOrder {
 public:
  void note_new_stream(const HostCall& creation);
  /// The tasks that the call's work comes after, or that the call waits for.
  [[nodiscard]] std::vector<std::size_t> ahead_of(const HostCall& call) const;
  /// The call has become this task.
  void place(const HostCall& call, std::size_t task);

 private:
  using LastTasks = std::map<std::uint64_t, std::size_t>;  // of streams or events

  /// Each stream that is listed has had a task since the last one that came after them all.
  struct Context {
    LastTasks all;
    LastTasks blocking;
  };

  [[nodiscard]] bool is_blocking(const HostCall& call) const;

  LastTasks streams_;
  LastTasks events_;
  std::map<std::uint16_t, Context> contexts_;
  std::set<std::uint64_t> blocking_streams_;
};

}  // namespace cuperturb
