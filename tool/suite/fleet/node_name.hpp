// A node's name goes into the name of its folder, and into no file.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/model/small_result.hpp"

namespace cuperturb {

/// Slurm's name for this node, or else the host name without its domain.
std::string node_name();

[[nodiscard]] bool has_node_placeholder(const std::filesystem::path& folder);
/// With the node's name for each "%h".
std::filesystem::path folder_of_this_node(const std::filesystem::path& folder);

/// Programs print the name of their host, and a failed program's last words are quoted.
void forget_node_name(SmallResult& result);

}  // namespace cuperturb
