#include "tool/experiment/failed_start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "analysis/model/lists.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/secrets.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {
namespace {

/// The run's last words, and where the rest is.
std::string output_note(const std::filesystem::path& folder, std::vector<std::string> secrets) {
  constexpr std::size_t longest_quote = 200;
  std::ifstream errors(folder / stderr_file_name);
  std::string last;
  for (std::string line; std::getline(errors >> std::ws, line);) {
    // Launchers end with lines of dashes, and bury what an agent has to say.
    const bool has_words = std::any_of(line.begin(), line.end(), [](unsigned char letter) {
      return std::ispunct(letter) == 0 && std::isspace(letter) == 0;
    });
    if (has_words && !last.starts_with("cuperturb: ")) {
      last = line;
    }
  }
  append(secrets, secrets_in(transformed(own_environment(), [](const auto& variable) {
           return variable.first == "PWD" ? "" : variable.first + "=" + variable.second;
         })));
  // Before it is shortened, which could leave half a secret and nothing to know it by.
  last = masked(last, secrets);
  return fmt::format("{} (its output is in {})",
                     last.empty() ? "" : ": \"" + shortened(printable(last), longest_quote) + "\"",
                     folder.string());
}

}  // namespace

bool never_started(const Sample& profiled, const Sample& unprofiled) {
  if (profiled.presence != Presence::unseen || unprofiled.presence == Presence::unseen) {
    return false;
  }
  // A profiler that drops LD_PRELOAD can hide a brief program, but not one that takes its time.
  const bool too_quick =
      profiled.process_ns < unprofiled.process_ns / 2 && unprofiled.process_ns > 50 * millisecond;
  return !profiled.succeeded() || !profiled.may_hide_a_process || too_quick;
}

InputError program_fails_alone(const Experiment& experiment, const Sample& run,
                               const std::filesystem::path& folder) {
  std::string subject = "'" + experiment.command.front() + "'";
  std::filesystem::path output = folder;
  if (run.ending == Ending::load_failed) {
    output /= load_client_folder_name;
  } else if (const auto rank = run.failed_rank) {
    subject = fmt::format("rank {} of {}", *rank, subject);
    output /= rank_folder_name(*rank);
  }
  const char* const hint = run.ending == Ending::never_ready
                               ? "; if it holds the line in a buffer, start it with 'stdbuf -oL'"
                               : "";
  return InputError{fmt::format("without any profiler, {} {}{}{}", subject,
                                ending_text(run.ending, run.code),
                                output_note(output, secrets_of(experiment)), hint)};
}

InputError preparation_fails(const std::string& command, const Supervision& preparation,
                             const std::filesystem::path& folder) {
  return InputError{fmt::format("the --prepare command {}{}",
                                ending_text(preparation.ending, preparation.code),
                                output_note(folder, secrets_in({command})))};
}

InputError launcher_starts_no_rank(const Experiment& experiment, const Supervision& launcher,
                                   const std::filesystem::path& folder) {
  return InputError{fmt::format(
      "the launcher '{}' starts no rank; it {}{}", experiment.ranks.launcher.front(),
      ending_text(launcher.ending, launcher.code), output_note(folder, secrets_of(experiment)))};
}

std::optional<int> rank_never_started(const Sample& profiled, const Sample& unprofiled) {
  for (std::size_t rank = 0; rank < std::min(profiled.ranks.size(), unprofiled.ranks.size());
       ++rank) {
    const Sample& own = profiled.ranks[rank];
    if (own.ending != Ending::interrupted && never_started(own, unprofiled.ranks[rank])) {
      return static_cast<int>(rank);
    }
  }
  return std::nullopt;
}

InputError profiler_never_starts(const Experiment& experiment, const Sample& run,
                                 const std::filesystem::path& folder) {
  return InputError{
      fmt::format("the profiler '{}' never starts '{}'{}; it {}{}",
                  experiment.profilers.at(run.arm.profiler.value()).name,
                  experiment.command.front(), run.succeeded() ? " as a process of that name" : "",
                  ending_text(run.ending, run.code), output_note(folder, secrets_of(experiment)))};
}

}  // namespace cuperturb
