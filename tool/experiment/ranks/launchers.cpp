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
    RankVariables{"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    RankVariables{"PMI_RANK", "PMI_RANK", "PMI_SIZE"},
    RankVariables{"PALS_RANKID", "PALS_RANKID", ""},
    RankVariables{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    RankVariables{"RANK", "RANK", "WORLD_SIZE"},
    RankVariables{"PMIX_RANK", "PMIX_RANK", ""},
    RankVariables{"SLURM_PROCID", "SLURM_PROCID", "SLURM_NTASKS"},
};

constexpr const char* inherited_prefix = "CUPERTURB_OUTSIDE_";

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

void note_inherited_ranks(Environment& variables) {
  std::erase_if(variables, [](auto& entry) { return entry.first.starts_with(inherited_prefix); });
  for (const RankVariables& names : rank_variables) {
    for (const std::string name : {names.rank, names.count}) {
      if (variables.contains(name)) {
        variables[inherited_prefix + name] = variables[name];
      }
    }
  }
}

RankIdentity rank_identity(const Environment& variables) {
  const auto number_in = [&variables](const std::string& name) {
    return variables.contains(name) ? parse_rank(variables.at(name)) : std::nullopt;
  };
  const auto is_new = [&](const std::string& name) {
    return number_in(name) != number_in(inherited_prefix + name);
  };
  // What cuperturb had already may be an outer job's, and counts only if the launcher set nothing.
  for (const bool must_be_new : {true, false}) {
    for (const RankVariables& names : rank_variables) {
      const auto rank = number_in(names.rank);
      if (rank && variables.contains(names.sign) && (!must_be_new || is_new(names.rank))) {
        return {*rank, must_be_new || is_new(names.count) ? number_in(names.count) : std::nullopt};
      }
    }
  }
  throw InputError(
      "the launcher gives no rank in OMPI_COMM_WORLD_RANK, MV2_COMM_WORLD_RANK, PMI_RANK, "
      "PMIX_RANK, PALS_RANKID, SLURM_PROCID or RANK");
}

}  // namespace cuperturb
