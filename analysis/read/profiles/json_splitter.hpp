// Cuts a trace in Chrome's JSON format into its events, holding only a little of it at a time.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "analysis/read/input.hpp"
#include "analysis/read/profiles/bracket_scanner.hpp"

namespace cuperturb {

/// A parser may read this far beyond the end of an event.
inline constexpr std::size_t json_padding = 64;

struct EventBatch {
  std::string buffer;
  std::vector<std::span<char>> events;  ///< Within the buffer.
};

/// The text is an array of events, or an object with one as "traceEvents". Every method throws
/// InputError if it exceeds the limits.
class JsonSplitter {
 public:
  /// Reads up to the first event. Throws NotATrace if there is no such array.
  explicit JsonSplitter(Input& input);

  /// Replaces the batch with the next events. Returns false if there are none. Threads may call it
  /// side by side.
  bool next(EventBatch& batch);

  // These hold once there are no more events.
  std::string surroundings;  ///< An object with all that stands around the events.
  bool is_cut_off = false;   ///< The text ends among the events.
  bool has_sequel = false;   ///< Another JSON value follows this one.

 private:
  void read_tail();
  /// Counts a bracket, and returns the depth outside it.
  std::size_t pass_bracket(bool opens);
  void check_length(std::size_t bytes, const char* what) const;

  Input& input_;
  std::mutex mutex_;
  BracketScanner scanner_;
  std::size_t depth_ = 0;
  std::size_t event_depth_ = 0;  // outside an event's braces
  std::string pending_;          // read, but in no batch yet
  bool has_ended_ = false;
};

}  // namespace cuperturb
