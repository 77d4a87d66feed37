// What the analysis has to say, as a code and its figures. report/ turns that into English last.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "analysis/model/lists.hpp"
#include "analysis/model/reasons.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// Profiled over baseline, with its interval if it has one.
struct Ratio {
  double value = 1;
  std::optional<double> low{};
  std::optional<double> high{};

  bool operator==(const Ratio&) const = default;
};

struct Message {
  using Argument = std::variant<double, std::string, Ratio, CpuSet, std::pair<Ending, int>,
                                std::set<int>, std::vector<Message>>;

  Message() = default;
  template <typename... Values>
  Message(Reason code, Values... values) : reason(code) {  // NOLINT(*-explicit-constructor)
    (add(std::move(values)), ...);
  }

  explicit operator bool() const { return reason != Reason::none; }
  bool operator==(const Message&) const = default;

  Reason reason = Reason::none;
  std::vector<Argument> arguments;

 private:
  template <typename Value>
  void add(Value value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      arguments.emplace_back(static_cast<double>(value));
    } else if constexpr (std::is_convertible_v<Value, Message>) {
      arguments.emplace_back(std::vector<Message>{std::move(value)});
    } else {
      arguments.emplace_back(std::move(value));
    }
  }
};

/// For what a reader or an injected library has said in its own words.
inline std::vector<Message> quotations(const std::vector<std::string>& texts) {
  return transformed(texts, [](const std::string& text) { return Message{Reason::quoted, text}; });
}

}  // namespace cuperturb
