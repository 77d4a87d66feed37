#include "tool/experiment/driver_proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cuperturb/trace_format.hpp"
#include "tool/experiment/schedule.hpp"

namespace cuperturb {
namespace {

std::map<std::string, std::string> drivers_loaded_in(const Sample& run) {
  std::map<std::string, std::string> loaded = run.loaded_drivers;
  for (const Sample& rank : run.ranks) {
    loaded.insert(rank.loaded_drivers.begin(), rank.loaded_drivers.end());
  }
  return loaded;
}

}  // namespace

void require_right_driver(const Experiment& experiment, std::span<const Sample> runs) {
  const Sample& run = runs.back();
  const auto loaded = drivers_loaded_in(run);
  const std::string which =
      fmt::format("the {} run of '{}'", arm_text(experiment, run.arm), experiment.command.front());
  if (loaded.empty() && run.succeeded() && run.arm.role != Role::bare) {
    throw WrongDriver(run.witness_complete || !run.ranks.empty()
                          ? which + " loaded no CUDA driver, so it cannot try one"
                          : which +
                                " cannot show which driver it loaded, since the witness does "
                                "not get into it");
  }
  for (const auto& [checksum, name] : loaded) {
    if (const auto& driver = experiment.candidate) {
      if (checksum != std::to_string(format::checksum_of(driver->library))) {
        throw WrongDriver(fmt::format(
            "{} was to load {}, but loaded a {} from elsewhere. Something comes before "
            "LD_LIBRARY_PATH: an RPATH, LD_PRELOAD, a container, or a script that sets it anew",
            which, driver->library, name));
      }
    } else if (const auto first = std::ranges::find_if(runs, &Sample::succeeded);
               first != runs.end() && !drivers_loaded_in(*first).contains(checksum)) {
      throw WrongDriver(fmt::format(
          "{} loaded {}, which is not the driver that the first run loaded", which, name));
    }
  }
}

}  // namespace cuperturb
