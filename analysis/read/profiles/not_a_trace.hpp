#pragma once

#include "cuperturb/error.hpp"

namespace cuperturb {

/// The file is something else, rather than a trace that cannot be used. A folder of traces may hold
/// such files.
class NotATrace : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace cuperturb
