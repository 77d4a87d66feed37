#include "tool/profilers/tool_command.hpp"

#include <fmt/core.h>

#include <charconv>

#include <algorithm>
#include "analysis/model/symbols.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

std::optional<std::string> value_if_named(const std::vector<std::string>& option,
                                          ToolCommand::Names names) {
  const std::string& word = option.front();
  for (const std::string_view name : names) {
    if (word == name) {
      return option.size() > 1 ? option[1] : "";
    }
    const bool is_short = !name.starts_with("--");
    if (word.starts_with(name) && (word[name.size()] == '=' || is_short)) {
      return word.substr(name.size() + (word[name.size()] == '=' ? 1 : 0));
    }
  }
  return std::nullopt;
}

ToolCommand::ToolCommand(const Words& words) {
  for (const std::string& word : words) {
    if (word == "--") {
      continue;
    }
    if (word.starts_with('-')) {
      options.emplace_back();
    }
    (options.empty() ? head : options.back()).push_back(word);
  }
}

std::optional<std::string> ToolCommand::value_of(Names names) const {
  std::optional<std::string> last;
  for (const Words& option : options) {
    if (auto value = value_if_named(option, names)) {
      last = std::move(value);
    }
  }
  return last;
}

std::optional<double> ToolCommand::number_of(Names names) const {
  const auto text = value_of(names);
  if (!text) {
    return std::nullopt;
  }
  double number = 0;
  const char* const end = text->data() + text->size();
  if (const auto [stop, error] = std::from_chars(text->data(), end, number);
      error != std::errc{} || stop != end || !(number >= 0)) {
    throw InputError(fmt::format("{}'s {} needs a number, not '{}'", base_name(head.front()),
                                 *names.begin(), *text));
  }
  return number;
}

void ToolCommand::spell_out(Names names) {
  for (Words& option : options) {
    const std::string given = option.front().substr(0, option.front().find('='));
    const auto is_meant = [&given](std::string_view name) { return name.starts_with(given); };
    if (given.starts_with("--") && std::ranges::count_if(names, is_meant) == 1) {
      option.front().replace(0, given.size(), *std::ranges::find_if(names, is_meant));
    }
  }
}

void ToolCommand::remove(Names names) {
  std::erase_if(options,
                [names](const Words& option) { return value_if_named(option, names).has_value(); });
}

ToolCommand::Words ToolCommand::words() const {
  Words all = head;
  for (const Words& option : options) {
    all.insert(all.end(), option.begin(), option.end());
  }
  return all;
}

}  // namespace cuperturb
