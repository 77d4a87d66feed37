#include "analysis/report/phrases.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string_view>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {
/// Lets fmt hand an argument's format specification to write().
struct PhraseArgument {
  const Message::Argument* value;
  const std::string* settling_command;

  [[nodiscard]] std::string write(std::string_view form) const {
    return std::visit([&](const auto& each) { return text(each, form); }, *value);
  }

 private:
  static std::string text(double number, std::string_view form) {
    return form == "time"    ? duration_text(number)
           : form == "share" ? share_text(number)
           : form == "bytes" ? bytes_text(number)
           : form.starts_with("n ")
               ? counted(std::llround(number), std::string(form.substr(2)))
               : fmt::format(fmt::runtime(fmt::format("{{:{}}}", form.empty() ? ".0f" : form)),
                             number);
  }
  static std::string text(const std::string& words, std::string_view form) {
    return form == "kernel" ? kernel_text(words) : words;
  }
  static std::string text(const Ratio& ratio, std::string_view /*form*/) {
    return ratio.low && ratio.high ? change_text(ratio.value, *ratio.low, *ratio.high)
                                   : change_text(ratio.value);
  }
  static std::string text(const CpuSet& cpus, std::string_view form) {
    return (form == "list" ? "" : cpus.size() == 1 ? "CPU " : "CPUs ") + cpus.to_list();
  }
  static std::string text(std::pair<Ending, int> outcome, std::string_view /*form*/) {
    return ending_text(outcome.first, outcome.second);
  }
  static std::string text(const std::set<int>& ranks, std::string_view /*form*/) {
    return ranks_label(ranks);
  }
  [[nodiscard]] std::string text(const std::vector<Message>& messages,
                                 std::string_view form) const {
    return fmt::format("{}",
                       fmt::join(texts_of(messages, *settling_command), form == ";" ? "; " : ", "));
  }
};

}  // namespace
}  // namespace cuperturb

template <>
struct fmt::formatter<cuperturb::PhraseArgument> {
  std::string_view form;

  auto parse(fmt::format_parse_context& context) {
    form = {context.begin(), std::ranges::find(context, '}')};
    return context.begin() + form.size();
  }
  auto format(const cuperturb::PhraseArgument& argument, fmt::format_context& context) const {
    return fmt::format_to(context.out(), "{}", argument.write(form));
  }
};

namespace cuperturb {

const Phrase& phrase_for(Reason reason) {
  for (const auto* table : {&phrases::of_verdicts, &phrases::of_warnings, &phrases::of_upgrades,
                            &phrases::of_corrections}) {
    if (const auto phrase = std::ranges::find(*table, reason, &Phrase::reason);
        phrase != table->end()) {
      return *phrase;
    }
  }
  throw std::logic_error(fmt::format("reason {} has no phrase", static_cast<int>(reason)));
}

std::vector<std::string> texts_of(const std::vector<Message>& messages,
                                  const std::string& settling_command) {
  return transformed(messages, [&](auto& message) { return text_of(message, settling_command); });
}

std::string filled(const char* phrase, const Message& message,
                   const std::string& settling_command) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const Message::Argument& argument : message.arguments) {
    arguments.push_back(PhraseArgument{&argument, &settling_command});
  }
  arguments.push_back(
      fmt::arg("alone", settling_command.empty() ? "without the profiler" : "in BEFORE"));
  arguments.push_back(fmt::arg("settle", settling_command));
  return fmt::vformat(phrase, arguments);
}

}  // namespace cuperturb
