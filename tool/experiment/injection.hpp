// Puts the injected libraries into a launch's environment.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "analysis/model/experiment.hpp"
#include "tool/machine/temporary_folder.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {

/// The value for LD_PRELOAD. A library that interposes dlsym would hide the driver from a witness
/// that comes after it, so only a sanitizer's runtime, which insists, stays ahead.
std::string preloads_with(const std::string& witness, const std::string& others);

/// Whether the next run of `arm` can get the recorder once its timed part is over. Only a program
/// that is stopped is known to have steps to spare.
[[nodiscard]] bool ends_in_a_reference(const Experiment& experiment, const Arm& arm);

class Injector {
 public:
  /// Throws InputError if the witness is not installed.
  Injector();

  /// `command` with nothing injected yet, whose traces would go into `trace_folder`.
  [[nodiscard]] static Launch plain_launch(std::vector<std::string> command,
                                           const std::filesystem::path& trace_folder);
  void add_witness(Launch& launch) const;
  static void add_recorder(Launch& launch, const std::string& mode);

  /// How `arm` starts the experiment's program, with all output going into `folder`.
  [[nodiscard]] Launch launch_for(const Experiment& experiment, const Arm& arm,
                                  const std::filesystem::path& folder) const;

 private:
  std::optional<TemporaryFolder> link_folder_;
  std::filesystem::path witness_;
};

}  // namespace cuperturb
