#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/read/logs/profile_log.hpp"
#include "analysis/read/logs/text.hpp"

namespace cuperturb {

/// Reads the "key=[ value ]" form. Mail wraps long lines and web pages join them, so records are
/// told apart by their keys and not by line breaks.
class ProfilePairs {
 public:
  explicit ProfilePairs(ProfileLog& log) : log_(log) {}

  void read(const TextLine& line);
  void finish();
  [[nodiscard]] bool saw_a_record() const { return saw_a_record_; }

 private:
  void take(std::size_t line, std::string key, std::string_view value);
  void end_record();

  ProfileLog& log_;
  ProfileFields fields_;
  std::size_t first_line_ = 0;  ///< Of the record in `fields_`.
  std::string open_pair_;       ///< What the line before left unclosed.
  std::size_t open_line_ = 0;
  bool saw_a_record_ = false;
};

}  // namespace cuperturb
