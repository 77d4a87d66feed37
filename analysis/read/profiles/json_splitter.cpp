#include "analysis/read/profiles/json_splitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/read/profiles/not_a_trace.hpp"

namespace cuperturb {
namespace {

// A batch stays in the cache of the core that reads it.
constexpr std::size_t batch_bytes = 256 * std::size_t{1024};

bool ends_with_events_key(std::string_view text) {
  for (const std::string_view token : {":", "\"traceEvents\""}) {
    text = text.substr(0, text.find_last_not_of(json_spaces) + 1);
    if (!text.ends_with(token)) {
      return false;
    }
    text.remove_suffix(token.size());
  }
  return true;
}

}  // namespace

JsonSplitter::JsonSplitter(ByteStream& text, std::string origin, const ImportLimits& limits)
    : text_(text), origin_(std::move(origin)), limits_(limits) {
  read_head();
}

void JsonSplitter::read_head() {
  std::string head;
  std::size_t scanned = 0;
  bool is_closed = false;
  while (event_depth_ == 0) {
    if (is_closed) {
      throw NotATrace(origin_ + " is a JSON file, but no trace: it has no \"traceEvents\"");
    }
    if (head.size() > limits_.record_bytes) {
      throw NotATrace(
          fmt::format("{} is a JSON file with no \"traceEvents\" within the limit of {} "
                      "bytes",
                      origin_, limits_.record_bytes));
    }
    head += text_.rest(batch_bytes);
    if (head.size() == scanned) {
      throw InputError(origin_ + " is a JSON file that is cut off before any \"traceEvents\"");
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
  surroundings_ = event_depth_ == 1 ? "{" : head.substr(0, scanned) + "]";
}

bool JsonSplitter::next(EventBatch& batch) {
  batch.events.clear();
  std::size_t filled = 0;
  std::size_t event_begin = 0;
  // What is pending begins between two events.
  scanner_ = {};
  depth_ = event_depth_;
  while (batch.events.empty() && !has_ended_) {
    const std::size_t scanned = filled;
    const std::size_t wanted = pending_.size() + batch_bytes;
    batch.buffer.resize(std::max(batch.buffer.size(), filled + wanted + json_padding));
    filled += pending_.copy(&batch.buffer[filled], wanted);
    pending_.clear();
    const std::size_t count = text_.read(&batch.buffer[filled], batch_bytes);
    filled += count;

    const std::string_view text(batch.buffer.data(), filled);
    const std::size_t stop = scanner_.scan(text, scanned, [&](std::size_t position, bool opens) {
      const std::size_t outside = pass_bracket(opens);
      if (outside == event_depth_ && opens) {
        event_begin = position;
      } else if (outside == event_depth_) {
        check_length(position - event_begin, "an event");
        batch.events.push_back({event_begin, position + 1});
      }
      return outside >= event_depth_;
    });

    if (depth_ < event_depth_) {
      pending_ = text.substr(stop);
      read_tail();
    } else if (count < batch_bytes) {
      has_ended_ = is_cut_off_ = true;
      surroundings_ += '}';
    } else if (batch.events.empty()) {
      check_length(filled, "an event");
    } else {
      pending_ = text.substr(batch.events.back().end);
    }
  }
  return !batch.events.empty();
}

void JsonSplitter::read_tail() {
  has_ended_ = true;
  const std::string tail = pending_ + text_.rest(limits_.record_bytes + 1);
  std::size_t end = 0;
  if (depth_ > 0) {
    end = scanner_.scan(
        tail, 0, [this](std::size_t /*position*/, bool opens) { return pass_bracket(opens) > 0; });
    check_length(end, "text after its events");
  }
  // Little is lost with a tail that is cut off.
  surroundings_ += depth_ == 0 && end > 0 ? tail.substr(0, end) : "}";
  has_sequel_ = tail.find('{', end) != std::string::npos;
}

std::size_t JsonSplitter::pass_bracket(bool opens) {
  if (!opens) {
    return depth_ == 0 ? 0 : --depth_;
  }
  if (depth_ == limits_.nesting) {
    throw InputError(fmt::format("{} is JSON that is nested deeper than the limit of {} levels",
                                 origin_, limits_.nesting));
  }
  return depth_++;
}

void JsonSplitter::check_length(std::size_t bytes, const char* what) const {
  if (bytes > limits_.record_bytes) {
    throw InputError(fmt::format("{} has {} longer than the limit of {} bytes", origin_, what,
                                 limits_.record_bytes));
  }
}

}  // namespace cuperturb
