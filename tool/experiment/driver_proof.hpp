// A trial means nothing unless each run loaded the driver that it was meant to.
#pragma once

#include <span>

#include "analysis/model/sample.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

/// Unlike a failure under a driver, which is a result, it ends the trial.
struct WrongDriver : InputError {
  using InputError::InputError;
};

/// Of the last of `runs`. The installed driver is the one that the first loaded. Throws
/// WrongDriver.
void require_right_driver(const Experiment& experiment, std::span<const Sample> runs);

}  // namespace cuperturb
