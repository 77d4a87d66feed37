#include "analysis/read/corrected/corrected_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace cuperturb {
namespace {

std::string compact(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

std::string quoted_json(const std::string& text) {
  return compact(text);
}

void append_microseconds(std::string& text, Nanoseconds time) {
  // As a double, a time since 1970 would lose a quarter of a microsecond.
  const Nanoseconds size = std::abs(time);
  const fmt::format_int whole(size / microsecond);
  const fmt::format_int fraction(microsecond + size % microsecond);
  if (time < 0) {
    text += '-';
  }
  text.append(whole.data(), whole.size()).append(fraction.data(), fraction.size());
  text[text.size() - fraction.size()] = '.';
}

std::string mark_member(const RebuiltMark& mark) {
  return "\"cuperturb\": " + compact({{"rebuilt", true},
                                      {"wait_error", mark.wait_error},
                                      {"error_bound", mark.error_bound},
                                      {"waits", mark.waits},
                                      {"replayed_operations", mark.replayed_operations},
                                      {"fitted_operations", mark.fitted_operations},
                                      {"notes", mark.sentences}});
}

std::string mark_event(const RebuiltMark& mark, Nanoseconds time) {
  // Like Kineto's own "Record Window End", which its readers pass over.
  std::string event =
      fmt::format(R"({{"name": {}, "ph": "i", "s": "g", "pid": "", "tid": "", "ts": )",
                  quoted_json(mark.sentences.at(0)));
  append_microseconds(event, time);
  return event + "}";
}

}  // namespace cuperturb
