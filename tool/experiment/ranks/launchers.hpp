// What differs between mpirun, srun and torchrun.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/supervise/spawn.hpp"

namespace cuperturb {

/// The words that go before the agent. Throws InputError.
std::vector<std::string> resolve_launcher(const std::string& text);

struct RankIdentity {
  int rank = 0;
  std::optional<int> count;
};

/// Keeps a copy of the ranks that an outer job has set, such as `srun --pty`, for rank_identity().
void note_inherited_ranks(Environment& variables);

/// From the variables that the launcher has set. Throws InputError if there are none.
RankIdentity rank_identity(const Environment& variables);

/// A rank or a number of ranks; absent if `text` is neither.
std::optional<int> parse_rank(const std::string& text);

}  // namespace cuperturb
