#pragma once

#include <stdexcept>

namespace cuperturb {

/// Something the user gave cannot be used. The message names the cause and is fit to print.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cuperturb
