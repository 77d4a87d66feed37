#include "tool/experiment/ranks/launchers.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "analysis/model/experiment.hpp"
#include "analysis/model/symbols.hpp"
#include "tool/machine/executable.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

struct RankVariables {
  const char* sign;  ///< Set by this launcher alone.
  const char* rank;
  const char* count;
};

// The innermost launcher comes first: torchrun can run under mpirun, and both inside a Slurm job.
constexpr std::array rank_variables{
    RankVariables{"TORCHELASTIC_RUN_ID", "RANK", "WORLD_SIZE"},
    RankVariables{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    RankVariables{"PMI_RANK", "PMI_RANK", "PMI_SIZE"},
    RankVariables{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    RankVariables{"RANK", "RANK", "WORLD_SIZE"},
    RankVariables{"PMIX_RANK", "PMIX_RANK", ""},
    RankVariables{"SLURM_PROCID", "SLURM_PROCID", "SLURM_NTASKS"},
};

bool is_torchrun(const std::string& word) {
  return base_name(word) == "torchrun" || word == "torch.distributed.run";
}

bool is_no_python(const std::string& word) {
  return word == "--no-python" || word == "--no_python";
}

}  // namespace

std::vector<std::string> resolve_launcher(const std::string& text) {
  std::vector<std::string> words = split_shell_words(text);
  if (words.empty()) {
    throw InputError("--launcher needs a command, such as 'mpirun -np 4'");
  }
  require_executable(words.front(), "launcher");
  // It would hand the agent to Python as a script.
  const auto torchrun = std::find_if(words.begin(), words.end(), is_torchrun);
  if (torchrun != words.end() && std::none_of(torchrun, words.end(), is_no_python)) {
    words.insert(torchrun + 1, "--no-python");
  }
  return words;
}

std::optional<int> parse_rank(const std::string& text) {
  int number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc{} && stop == text.data() + text.size();
  return is_whole && number >= 0 && number <= most_ranks ? std::optional(number) : std::nullopt;
}

RankIdentity rank_identity(const Environment& variables) {
  const auto number_in = [&variables](const char* name) {
    return variables.contains(name) ? parse_rank(variables.at(name)) : std::nullopt;
  };
  for (const RankVariables& names : rank_variables) {
    if (const auto rank = number_in(names.rank); rank && variables.contains(names.sign)) {
      return {*rank, number_in(names.count)};
    }
  }
  throw InputError(
      "the launcher gives no rank in OMPI_COMM_WORLD_RANK, PMI_RANK, PMIX_RANK, SLURM_PROCID or "
      "RANK");
}

}  // namespace cuperturb
