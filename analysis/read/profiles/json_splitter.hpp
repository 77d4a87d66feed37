// Cuts a trace in Chrome's JSON format into its events, holding only a little of it at a time.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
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
  explicit JsonSplitter(Input& input) : input_(input) {
    std::string head;
    std::size_t scanned = 0;
    bool is_closed = false;
    while (event_depth_ == 0) {
      if (is_closed) {
        throw NotATrace(input.origin + " is a JSON file, but no trace: it has no \"traceEvents\"");
      }
      if (head.size() > input_.limits.record_bytes) {
        throw NotATrace(
            fmt::format("{} is a JSON file with no \"traceEvents\" within the limit of {} bytes",
                        input.origin, input_.limits.record_bytes));
      }
      head += input_.take(batch_bytes);
      if (head.size() == scanned) {
        input.refuse("is a JSON file that is cut off before any \"traceEvents\"");
      }
      scanned = scanner_.scan(head, scanned, [&](std::size_t position, bool opens) {
        const std::size_t outside = pass_bracket(opens);
        if (head[position] == '[' &&
            (outside == 0 ||
             (outside == 1 && ends_with_events_key(std::string_view(head).substr(0, position))))) {
          event_depth_ = depth_;
        }
        is_closed = depth_ == 0;
        return event_depth_ == 0 && !is_closed;
      });
    }
    pending_ = head.substr(scanned);
    surroundings = event_depth_ == 1 ? "{" : head.substr(0, scanned) + "]";
  }

  /// Replaces the batch with the next events. Returns false if there are none. Threads may call it
  /// side by side.
  bool next(EventBatch& batch) {
    const std::lock_guard turn(mutex_);
    batch.events.clear();
    std::size_t filled = 0;
    std::size_t event_begin = 0;
    // What is pending begins between two events.
    scanner_ = {};
    depth_ = event_depth_;
    // If this throws, it stays ended and so stops the other threads.
    while (batch.events.empty() && !std::exchange(has_ended_, true)) {
      const std::size_t scanned = filled;
      const std::size_t wanted = pending_.size() + batch_bytes;
      batch.buffer.resize(std::max(batch.buffer.size(), filled + wanted + json_padding));
      filled += pending_.copy(&batch.buffer[filled], wanted);
      pending_.clear();
      const std::size_t count = input_.read(&batch.buffer[filled], batch_bytes);
      filled += count;

      const std::string_view text(batch.buffer.data(), filled);
      const std::size_t stop = scanner_.scan(text, scanned, [&](std::size_t position, bool opens) {
        const std::size_t outside = pass_bracket(opens);
        if (outside == event_depth_ && opens) {
          event_begin = position;
        } else if (outside == event_depth_) {
          check_length(position - event_begin, "an event");
          batch.events.emplace_back(&batch.buffer[event_begin], position + 1 - event_begin);
        }
        return outside >= event_depth_;
      });

      if (depth_ < event_depth_) {
        pending_ = text.substr(stop);
        read_tail();
      } else if (count < batch_bytes) {
        is_cut_off = true;
        surroundings += '}';
      } else if (batch.events.empty()) {
        check_length(filled, "an event");
        has_ended_ = false;
      } else {
        pending_.assign(std::to_address(batch.events.back().end()), &batch.buffer[filled]);
        has_ended_ = false;
      }
    }
    return !batch.events.empty();
  }

  // These hold once there are no more events.
  std::string surroundings;  ///< An object with all that stands around the events.
  bool is_cut_off = false;   ///< The text ends among the events.
  bool has_sequel = false;   ///< Another JSON value follows this one.

 private:
  // A batch stays in the cache of the core that reads it.
  static constexpr std::size_t batch_bytes = 256 * std::size_t{1024};

  static bool ends_with_events_key(std::string_view text) {
    for (const std::string_view token : {":", "\"traceEvents\""}) {
      text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
      if (!text.ends_with(token)) {
        return false;
      }
      text.remove_suffix(token.size());
    }
    return true;
  }

  void read_tail() {
    const std::string tail = pending_ + input_.take(input_.limits.record_bytes + 1);
    std::size_t end = 0;
    if (depth_ > 0) {
      end = scanner_.scan(tail, 0, [this](std::size_t /*position*/, bool opens) {
        return pass_bracket(opens) > 0;
      });
      check_length(end, "text after its events");
    }
    // Little is lost with a tail that is cut off.
    surroundings += depth_ == 0 && end > 0 ? tail.substr(0, end) : "}";
    has_sequel = tail.find('{', end) != std::string::npos;
  }

  /// Counts a bracket, and returns the depth outside it.
  std::size_t pass_bracket(bool opens) {
    if (!opens) {
      return depth_ == 0 ? 0 : --depth_;
    }
    if (depth_ == input_.limits.nesting) {
      input_.refuse(fmt::format("is JSON that is nested deeper than the limit of {} levels",
                                input_.limits.nesting));
    }
    return depth_++;
  }

  void check_length(std::size_t bytes, const char* what) const {
    if (bytes > input_.limits.record_bytes) {
      input_.refuse(fmt::format("has {} longer than the limit of {} bytes", what,
                                input_.limits.record_bytes));
    }
  }

  Input& input_;
  std::mutex mutex_;
  BracketScanner scanner_;
  std::size_t depth_ = 0;
  std::size_t event_depth_ = 0;  // outside an event's braces
  std::string pending_;          // read, but in no batch yet
  bool has_ended_ = false;
};

}  // namespace cuperturb
