// Finds the results that a path stands for.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/study/upgrade/small_result.hpp"

namespace cuperturb {

enum class SideKind { result, fleet, other };

/// Throws InputError if there is no such path.
SideKind kind_of_side(const std::filesystem::path& path);

/// From a small result, a suite result or an experiment. Throws InputError.
SmallResult load_result(const std::filesystem::path& path, const std::vector<Metric>& metrics);

/// A node, or one GPU of a node.
struct Member {
  std::string node;
  std::string gpu;  ///< Its folder, such as "gpu0"; empty for the whole node.

  bool operator<(const Member& other) const {
    return std::tie(node, gpu) < std::tie(other.node, other.gpu);
  }
  [[nodiscard]] std::string name() const { return gpu.empty() ? node : node + "/" + gpu; }
};

/// The folder of each member, whether it has left a result there or not.
std::map<Member, std::filesystem::path> members_of(const std::filesystem::path& fleet);

[[nodiscard]] bool holds_a_result(const std::filesystem::path& folder);

/// Whether a suite has begun in the member's folder, which a stray one such as "logs" tells apart.
[[nodiscard]] bool was_started(const Member& member, const std::filesystem::path& folder);

/// The node's name, if the two are its folders of gpuN/result.json. Those look just like fleets of
/// hosts called gpuN, but for having the same name on both sides.
std::optional<std::string> single_node_of(const std::filesystem::path& before,
                                          const std::filesystem::path& after);

}  // namespace cuperturb
