#include <algorithm>
#include <array>
#include <charconv>
#include <deque>
#include <future>
#include <optional>
#include <set>
#include <utility>

#include "analysis/read/corrected/corrected_file.hpp"
#include "analysis/read/profiles/decimal.hpp"
#include "analysis/read/profiles/kineto_time.hpp"
#include "analysis/read/profiles/lenient_json.hpp"

namespace cuperturb {
namespace {

/// A number's own characters, without the white space that the parser leaves on it.
std::string_view number_token(JsonValue& value) {
  const std::string_view token = token_of(value);
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

/// A process, a thread or a stream. In 2021 a stream is "stream 7".
std::optional<std::uint32_t> row_number(std::string_view token) {
  token.remove_prefix(token.starts_with("stream ") ? 7 : 0);
  std::int64_t number = 0;
  return std::from_chars(token.data(), token.data() + token.size(), number).ec == std::errc()
             ? std::optional(static_cast<std::uint32_t>(number))
             : std::nullopt;
}

std::optional<Nanoseconds> base_time_in(std::string_view surroundings) {
  constexpr std::string_view key = "\"baseTimeNanoseconds\"";
  const std::size_t at = surroundings.find(key);
  const std::size_t value = at == std::string_view::npos
                                ? at
                                : surroundings.find_first_not_of(" \t\r\n:\"", at + key.size());
  return value == std::string_view::npos ? std::nullopt
                                         : scaled_decimal(surroundings.substr(value), 0);
}

/// Some versions of Kineto leave a comma before a closing bracket, which no strict parser accepts.
std::string without_trailing_commas(std::string_view text) {
  std::string strict;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_quoted && text[at] == ',') {
      const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
      if (next != std::string_view::npos && (text[next] == ']' || text[next] == '}')) {
        continue;
      }
    }
    is_quoted ^= text[at] == '"';
    strict += text[at];
    if (is_quoted && text[at] == '\\' && at + 1 < text.size()) {
      strict += text[++at];
    }
  }
  return strict;
}

class EventRewriter {
 public:
  EventRewriter(const ImportedProcess& process, const Retiming& retiming, Nanoseconds base_time)
      : pid_(process.pid), retiming_(retiming), base_time_(base_time) {
    for (const Operation& work : process.timeline.operations) {
      streams_.emplace(work.device, work.stream);
      streams_of_flows_.emplace_back(work.correlation, work.stream);
    }
    std::ranges::sort(streams_of_flows_);
  }

  /// Each event ends with a comma. Absent if one is not JSON. Threads may call it side by side.
  [[nodiscard]] std::optional<std::string> rewritten(const EventBatch& batch) const {
    LenientParser parser;
    std::string text;
    text.reserve(batch.buffer.size() + batch.buffer.size() / 8);
    for (const std::span<char> event : batch.events) {
      text += "\n  ";
      if (!rewrite(parser, event, text)) {
        return std::nullopt;
      }
      text += ',';
    }
    return text;
  }

 private:
  struct Fields {
    std::string_view ts, dur;
    std::optional<std::uint32_t> pid, tid, stream, flow;
  };

  bool rewrite(LenientParser& parser, std::span<char> text, std::string& into) const {
    Fields fields;
    if (!parser.read_fields(text,
                            [&](auto key, auto& value) { return read(fields, key, value); })) {
      return false;
    }
    const char* copied = text.data();
    if (const auto old = old_times(fields)) {
      const Window time = new_times(fields, *old);
      std::array changes{std::pair(fields.ts, time.begin - base_time_),
                         std::pair(fields.dur, time.length())};
      if (fields.dur.data() < fields.ts.data()) {
        std::swap(changes[0], changes[1]);
      }
      for (const auto& [token, value] : changes) {
        if (!token.empty()) {
          into.append(copied, token.data() - copied);
          append_microseconds(into, value);
          copied = token.data() + token.size();
        }
      }
    }
    into.append(copied, std::as_const(text).data() + text.size() - copied);
    return true;
  }

  /// False once all is known.
  bool read(Fields& fields, const char* key, JsonValue& value) const {
    if (spells(key, "ts")) {
      fields.ts = number_token(value);
    } else if (spells(key, "dur")) {
      fields.dur = number_token(value);
    } else if (spells(key, "pid")) {
      fields.pid = row_number(token_of(value));
    } else if (spells(key, "tid")) {
      fields.tid = row_number(token_of(value));
    } else if (spells(key, "id")) {
      fields.flow = row_number(token_of(value));
    } else if (spells(key, "args") && fields.pid != pid_) {
      for_each_field(value, [&fields](const char* argument, JsonValue& inner) {
        fields.stream = spells(argument, "stream") ? row_number(token_of(inner)) : fields.stream;
        return true;
      });
    }
    // Most events are the host's, and their arguments come last.
    return fields.pid != pid_ || !fields.tid || fields.ts.empty() || fields.dur.empty();
  }

  /// Absent for a time that is missing or unknown, which is left as it is. So is such a length.
  std::optional<Window> old_times(Fields& fields) const {
    const Nanoseconds begin = scaled_decimal(fields.ts, places_to_nanoseconds).value_or(0);
    Nanoseconds length = scaled_decimal(fields.dur, places_to_nanoseconds).value_or(-1);
    if (length < 0 || length > latest_kineto_time / 8) {
      fields.dur = {};
      length = 0;
    }
    return begin != 0 && std::abs(begin) < latest_kineto_time
               ? std::optional(Window{base_time_ + begin, base_time_ + begin + length})
               : std::nullopt;
  }

  [[nodiscard]] Window new_times(const Fields& fields, Window old) const {
    if (fields.pid && fields.tid && !fields.stream &&
        streams_.contains({*fields.pid, *fields.tid})) {
      return retiming_.on_stream(*fields.tid, old);
    }
    if (fields.pid == pid_ && fields.tid) {
      return retiming_.on_thread(*fields.tid, old);
    }
    // Not every version numbers a stream's row as it does the stream.
    std::optional<std::uint32_t> stream = fields.stream;
    if (!stream && fields.flow) {
      const auto work = std::ranges::lower_bound(streams_of_flows_, Numbers(*fields.flow, 0));
      if (work != streams_of_flows_.end() && work->first == fields.flow) {
        stream = work->second;
      }
    }
    return stream ? retiming_.on_stream(*stream, old) : retiming_.elsewhere(old);
  }

  using Numbers = std::pair<std::uint32_t, std::uint32_t>;

  std::uint32_t pid_;
  const Retiming& retiming_;
  Nanoseconds base_time_;
  std::set<Numbers> streams_;              // each with its device before it
  std::vector<Numbers> streams_of_flows_;  // sorted
};

}  // namespace

// Some versions write it after the events.
Nanoseconds base_time_of(const Source& source) {
  Input input(source);
  JsonSplitter splitter(input);
  const std::optional<Nanoseconds> early = base_time_in(splitter.surroundings);
  for (EventBatch batch; !early && splitter.next(batch);) {
  }
  return base_time_in(splitter.surroundings).value_or(0);
}

void rewrite_kineto(const Source& source, const ImportedProcess& process, const Retiming& retiming,
                    const RebuiltMark& mark, const TextSink& sink) {
  const Nanoseconds base_time = base_time_of(source);
  Input input(source);
  JsonSplitter splitter(input);
  // So far it ends with the brackets of the events, unless the file is a bare array of them.
  const std::string head = splitter.surroundings;
  if (head.find("\"cuperturb\":") != std::string::npos) {
    input.refuse("has been corrected already; give the profile that it was made from");
  }
  const std::size_t inside = head.find('{') + 1;
  sink("{" + mark_member(mark) + "," +
       (head.ends_with(']') ? without_trailing_commas(head.substr(inside, head.size() - inside - 1))
                            : "\"traceEvents\": ["));

  const EventRewriter rewriter(process, retiming, base_time);
  // More would wait for this thread, which splits and writes.
  constexpr std::size_t most_at_once = 4;
  std::array<EventBatch, most_at_once + 1> batches;
  std::size_t count = 0;
  std::deque<std::future<std::optional<std::string>>> under_way;
  for (bool has_more = true; has_more || !under_way.empty();) {
    EventBatch& batch = batches[count++ % batches.size()];
    has_more = splitter.next(batch);
    if (has_more) {
      under_way.push_back(std::async(&EventRewriter::rewritten, &rewriter, std::cref(batch)));
    }
    if (under_way.size() > (has_more ? most_at_once : 0)) {
      const std::optional<std::string> text = under_way.front().get();
      under_way.pop_front();
      if (!text) {
        input.refuse("is damaged: it has an event that is not valid JSON, so not all can be moved");
      }
      sink(*text);
    }
  }
  const Nanoseconds first = process.timeline.calls.at(0).begin;
  sink("\n  " + mark_event(mark, retiming.elsewhere({first, first}).begin - base_time) + "\n  ]" +
       without_trailing_commas(splitter.surroundings.substr(head.size())) + "\n");
}

}  // namespace cuperturb
