// Tells whether a command starts a container.
#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <string_view>

#include "analysis/model/symbols.hpp"
#include "analysis/study/experiment.hpp"

namespace cuperturb {
namespace {

struct ContainerRuntime {
  std::string_view program;
  /// One of these must follow it, so that a folder or an argument called "docker" is no alarm.
  std::array<std::string_view, 4> signs{};
};

constexpr auto container_runtimes = std::to_array<ContainerRuntime>({
    {"docker", {"run", "exec", "start", "up"}},
    {"docker-compose", {"run", "exec", "start", "up"}},
    {"nvidia-docker", {"run", "exec", "start"}},
    {"nerdctl", {"run", "exec", "start", "up"}},
    {"podman", {"run", "exec", "start", "up"}},
    {"podman-hpc", {"run", "exec", "start", "shared-run"}},
    {"apptainer", {"run", "exec", "start", "shell"}},
    {"singularity", {"run", "exec", "start", "shell"}},
    {"enroot", {"start", "exec"}},
    {"sarus", {"run"}},
    {"ch-run", {"--"}},
    {"shifter", {"--image"}},
    {"srun", {"--container-image", "--container-name", "--container"}},
});

/// With a shell's script taken apart too.
std::vector<std::string> loose_words(const std::vector<std::string>& command) {
  std::vector<std::string> words;
  for (const std::string& argument : command) {
    std::vector<std::string> pieces;
    boost::split(pieces, argument, boost::is_any_of(" \t\n;&|()'\""));
    std::erase(pieces, "");
    words.insert(words.end(), pieces.begin(), pieces.end());
  }
  return words;
}

bool starts_a_container(const ContainerRuntime& runtime, std::span<const std::string> arguments) {
  return std::ranges::any_of(arguments, [&runtime](std::string_view word) {
    const std::string_view name = word.substr(0, word.find('='));
    return !name.empty() && std::ranges::find(runtime.signs, name) != runtime.signs.end();
  });
}

}  // namespace

Message container_warning(const std::vector<std::string>& command) {
  // An Apptainer image can be executed like a program.
  if (!command.empty() && command.front().ends_with(".sif")) {
    return {Reason::starts_a_container, base_name(command.front())};
  }
  const std::vector<std::string> words = loose_words(command);
  for (auto word = words.begin(); word != words.end(); ++word) {
    for (const ContainerRuntime& runtime : container_runtimes) {
      if (base_name(*word) == runtime.program &&
          starts_a_container(runtime, {word + 1, words.end()})) {
        return {Reason::starts_a_container, std::string(runtime.program)};
      }
    }
  }
  return {};
}

}  // namespace cuperturb
