// Runs one command to its end and watches it from outside.
#pragma once

#include <functional>
#include <optional>

#include "analysis/model/supervision.hpp"
#include "tool/supervise/signal_watch.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {

/// On a timeout or an interrupt it stops the command and all its descendants. `on_sample` is called
/// at least once a second. Throws InputError if the command cannot be started.
Supervision supervise(
    const Launch& launch, std::optional<Nanoseconds> timeout, SignalWatch& signals,
    const std::function<void()>& on_sample = [] {});

}  // namespace cuperturb
