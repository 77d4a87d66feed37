#pragma once

#include <optional>
#include <string>

namespace cuperturb {

/// When within a run a profiler collects, as its settings say.
struct ProfilerWindow {
  enum class Trigger {
    none,          ///< All the time.
    seconds,       ///< Counted from the program's start.
    launches,      ///< Counted in kernel launches.
    profiler_api,  ///< From cuProfilerStart to cuProfilerStop.
    range,         ///< During the first NVTX range of a name.
    announced,     ///< The profiler notes its own opening and closing in the run's folder.
  };

  Trigger trigger = Trigger::none;
  double from = 0;
  std::optional<double> length{};
  std::string range{};
  bool closes = true;         ///< False if it goes on collecting once it has begun.
  bool repeats = false;       ///< It may open again, so what follows it is no aftermath.
  bool ends_program = false;  ///< It kills the program as it closes.
};

}  // namespace cuperturb
