// The options of one command. This is the only door to Boost.Program_options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cuperturb {

using Arguments = std::vector<std::string>;

struct Option {
  const char* names;  ///< "output,o"
  const char* value;  ///< Its placeholder in the help; null for a switch.
  std::string help;
  bool repeatable = false;
};

struct Syntax {
  const char* command;
  const char* operands;  ///< As the usage line shows them.
  std::string description;
  std::vector<Option> options;
  /// The first operand starts a command, whose own options are not ours.
  bool wraps_a_command = false;
  /// An option with which no command is needed.
  const char* instead_of_a_command = "";
};

class CommandLine {
 public:
  /// Absent if --help was asked for, which has then been printed. Throws InputError.
  static std::optional<CommandLine> parse(const Syntax& syntax, const Arguments& arguments);

  [[nodiscard]] const Arguments& operands() const { return operands_; }
  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  /// The options that were given.
  [[nodiscard]] Arguments names() const;
  [[nodiscard]] Arguments all(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;

  /// These throw InputError for a value that is no such number.
  [[nodiscard]] std::optional<std::uint64_t> whole_number(const std::string& name,
                                                          std::uint64_t least,
                                                          std::uint64_t most) const;
  [[nodiscard]] std::optional<double> positive_number(const std::string& name) const;

 private:
  std::vector<std::pair<std::string, std::string>> values_;
  Arguments operands_;
};

}  // namespace cuperturb
