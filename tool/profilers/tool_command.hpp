#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuperturb {

/// A profiler's program and options. Since no command follows them, a word without a dash belongs
/// to the option before it.
class ToolCommand {
 public:
  using Words = std::vector<std::string>;
  using Names = std::initializer_list<std::string_view>;

  explicit ToolCommand(const Words& words);

  Words head;                  ///< The program, and any subcommand.
  std::vector<Words> options;  ///< Each with its value.

  /// Empty for a switch; absent if none of `names` is given.
  [[nodiscard]] std::optional<std::string> value_of(Names names) const;
  /// Throws InputError if it is given and is no number.
  [[nodiscard]] std::optional<double> number_of(Names names) const;
  /// Both Nsight tools take any beginning of an option that is not ambiguous. `names` are those
  /// that cuperturb asks for, and any other option that is a beginning of one of them.
  void spell_out(Names names);

  void remove(Names names);
  [[nodiscard]] Words words() const;
};

/// The value of `option`, if it is spelled as one of `names`.
std::optional<std::string> value_if_named(const std::vector<std::string>& option,
                                          ToolCommand::Names names);

}  // namespace cuperturb
