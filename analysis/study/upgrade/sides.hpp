// Finds the results that a path stands for.
#pragma once

#include <compare>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/host_list.hpp"
#include "analysis/read/stored/small_result_document.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// Makes the small result of a folder of runs. That has worded findings, so report/ provides it.
using MakeSmallResult = SmallResult (*)(const std::filesystem::path&, const std::vector<Metric>&);

/// From a small result, a suite result or an experiment. Throws InputError.
SmallResult load_result(const std::filesystem::path& path, const std::vector<Metric>& metrics,
                        MakeSmallResult make);

[[nodiscard]] bool holds_a_result(const std::filesystem::path& folder);

/// A node, or one GPU of a node.
struct Member {
  std::string node;
  std::string gpu;  ///< Its folder, such as "gpu0"; empty for the whole node.

  std::strong_ordering operator<=>(const Member&) const = default;
  [[nodiscard]] std::string name() const { return gpu.empty() ? node : node + "/" + gpu; }
};

/// The folder of each member in which a suite has begun. The others, such as "logs", go to
/// `strays`.
std::map<Member, std::filesystem::path> members_of(const std::filesystem::path& fleet,
                                                   Hosts* strays = nullptr);

/// Where a member has results.
struct MemberFolders {
  std::vector<std::filesystem::path> before;
  std::optional<std::filesystem::path> after;
};

/// Throws InputError if `upgraded` names no node of the fleets.
std::map<Member, MemberFolders> pair_members(const std::vector<std::filesystem::path>& before,
                                             const std::filesystem::path& after,
                                             const std::optional<Hosts>& upgraded, Hosts& strays);

}  // namespace cuperturb
