#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuperturb {

using Environment = std::map<std::string, std::string>;

Environment own_environment();

struct Launch {
  std::vector<std::string> command;
  Environment environment;
  /// If set, the run is detached from the terminal and its output goes into this folder. Every such
  /// run reads the same input: standard input again if that is a file, else nothing.
  std::optional<std::filesystem::path> output_folder{};
  /// Otherwise it shares cuperturb's streams, but may be kept off standard output.
  bool stdout_to_stderr = false;
  /// What a detached run reads instead.
  std::optional<std::filesystem::path> input{};
  /// Or it reads on from cuperturb's own standard input, whatever that is.
  bool keeps_input = false;
};

/// Throws InputError unless every run could read `file` from its start.
void require_input_file(const std::filesystem::path& file);

/// Throws InputError if something waits in a pipe on standard input. An open pipe alone is usual
/// under ssh and in CI, so ask again later.
void refuse_piped_input();

/// Returns once the command has been executed. Throws InputError if it cannot be.
pid_t spawn(const Launch& launch, const sigset_t& signal_mask);

}  // namespace cuperturb
