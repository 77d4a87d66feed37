// Cuts a trace in Chrome's JSON format into its events, holding only a little of it at a time.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/read/profiles/bracket_scanner.hpp"
#include "analysis/read/profiles/byte_stream.hpp"

namespace cuperturb {

inline constexpr std::string_view json_spaces = " \t\r\n";
/// A parser may read this far beyond the end of an event.
inline constexpr std::size_t json_padding = 64;

struct EventBatch {
  struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::string buffer;
  std::vector<Extent> events;
};

/// The text is an array of events, or an object with one as "traceEvents". Every method throws
/// InputError if it exceeds the limits.
class JsonSplitter {
 public:
  /// Reads up to the first event. Throws NotATrace if there is no such array.
  JsonSplitter(ByteStream& text, std::string origin, const ImportLimits& limits);

  /// Replaces the batch with the next events. Returns false if there are none.
  bool next(EventBatch& batch);
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  // These hold once it has ended.

  /// An object with all that stands around the events.
  [[nodiscard]] const std::string& surroundings() const { return surroundings_; }
  /// The text ends among the events.
  [[nodiscard]] bool is_cut_off() const { return is_cut_off_; }
  /// Another JSON value follows this one.
  [[nodiscard]] bool has_sequel() const { return has_sequel_; }

 private:
  void read_head();
  void read_tail();
  /// Counts a bracket, and returns the depth outside it.
  std::size_t pass_bracket(bool opens);
  void check_length(std::size_t bytes, const char* what) const;

  ByteStream& text_;
  std::string origin_;
  ImportLimits limits_;
  BracketScanner scanner_;
  std::size_t depth_ = 0;
  std::size_t event_depth_ = 0;  // outside an event's braces
  std::string pending_;          // read, but in no batch yet
  std::string surroundings_;
  bool has_ended_ = false;
  bool is_cut_off_ = false;
  bool has_sequel_ = false;
};

}  // namespace cuperturb
