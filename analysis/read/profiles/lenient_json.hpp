// JSON as profilers write it. A value is checked only if it is asked for: some, such as a bandwidth
// of inf, are no JSON.
#pragma once

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "analysis/read/profiles/json_splitter.hpp"

namespace cuperturb {

using JsonValue = simdjson::ondemand::value;

static_assert(json_padding >= simdjson::SIMDJSON_PADDING);

/// Whether a string, given from after its opening quote, is `word`. The padding allows the look.
[[gnu::always_inline]] inline bool spells(const char* raw, std::string_view word) {
  return raw[word.size()] == '"' && std::memcmp(raw, word.data(), word.size()) == 0;
}

/// A value as it is written, without its quotes.
inline std::string_view token_of(JsonValue& value) {
  std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) {
    token = token.substr(1, token.rfind('"') - 1);
  }
  return token;
}

inline std::string_view text_of(JsonValue& value) {
  if (!value.raw_json_token().starts_with('"')) {
    return {};
  }
  const std::string_view token = token_of(value);
  std::string_view unescaped;
  // Some versions leave backslashes as they are.
  const bool has_escapes = token.find('\\') != std::string_view::npos &&
                           value.get_string().get(unescaped) == simdjson::SUCCESS;
  return has_escapes ? unescaped : token;
}

/// Calls `visit(key, value)` until that returns false. Returns whether the object is JSON so far.
template <typename Value, typename Visit>
bool for_each_field(Value& holder, Visit visit) {
  simdjson::ondemand::object object;
  if (const auto error = holder.get_object().get(object)) {
    return error == simdjson::INCORRECT_TYPE;
  }
  for (auto each : object) {
    simdjson::ondemand::field field;
    if (std::move(each).get(field) != simdjson::SUCCESS) {
      return false;
    }
    if (!visit(field.key().raw(), field.value())) {
      break;
    }
  }
  return true;
}

/// Returns whether the array is JSON.
template <typename Visit>
bool for_each_element(JsonValue& holder, Visit visit) {
  simdjson::ondemand::array array;
  if (const auto error = holder.get_array().get(array)) {
    return error == simdjson::INCORRECT_TYPE;
  }
  for (auto each : array) {
    JsonValue element;
    if (each.get(element) != simdjson::SUCCESS || !visit(element)) {
      return false;
    }
  }
  return true;
}

/// For one thread. What it gives is valid until the next text.
class LenientParser {
 public:
  /// As for_each_field(), of a text that `json_padding` bytes follow. Names from Python source can
  /// hold control characters, and text that is not UTF-8; those bytes are replaced.
  template <typename Visit>
  bool read_fields(std::span<char> text, Visit visit) {
    simdjson::ondemand::document document;
    const auto opens = [&] {
      return parser_.iterate(text.data(), text.size(), text.size() + json_padding).get(document) ==
             simdjson::SUCCESS;
    };
    bool is_open = opens();
    if (!is_open) {
      std::ranges::replace_if(
          text, [](unsigned char byte) { return byte < ' '; }, ' ');
      if (!simdjson::validate_utf8(text.data(), text.size())) {
        std::ranges::replace_if(
            text, [](unsigned char byte) { return byte > '~'; }, '?');
      }
      is_open = opens();
    }
    return is_open && for_each_field(document, visit);
  }

 private:
  simdjson::ondemand::parser parser_;
};

}  // namespace cuperturb
