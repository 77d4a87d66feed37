// Made-up results, for fleets that nobody has at hand. They take their shape and their run-to-run
// scatter from a real result. They are no recordings.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "analysis/read/stored/documents.hpp"

namespace cuperturb::testing {

/// Multiplies each series of `workload` that has this measure, and this name if one is given.
void scale(SmallResult& result, const std::string& workload, Measure measure, double factor,
           const std::string& name = "");

/// Another visit to the same machine. The host's speed moves as a whole, and each figure by itself.
SmallResult revisited(SmallResult result, std::uint64_t seed);

/// "node0007"
std::string node_name(int number);

void store_result(const SmallResult& result, const std::filesystem::path& folder);

struct GeneratedFleet {
  SmallResult pattern;
  int nodes = 0;  ///< Numbered from 1.
  std::uint64_t seed = 0;
  /// Sees both results of a node before they are stored.
  std::function<void(int node, SmallResult& before, SmallResult& after)> plant{};

  /// Into `folder`/before and `folder`/after.
  void store(const std::filesystem::path& folder) const;
};

/// Slower memory, a slower call and lost overlap, each on a node that the seed picks. The pattern
/// needs block-sweep, api-latency and concurrent-kernels. Returns the nodes as a host list.
std::string plant_three_bad_nodes(GeneratedFleet& fleet);

}  // namespace cuperturb::testing
