#pragma once

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cstdlib>

#include "analysis/read/stored/documents.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

/// A fixture: a Slurm node whose GPUs are those of node_driver.cpp.
struct Node : Workspace {
  Node() {
    variables = {{"SLURMD_NODENAME", "rack7-n01"},
                 {"SLURM_TMPDIR", folder / "scratch"},
                 {"LD_LIBRARY_PATH", NODE_DRIVER_DIR},
                 {"NODE_DEAD_IF", folder / "dead"}};
    unsetenv("CUDA_VISIBLE_DEVICES");
  }

  static Words suite(const Words& more, const std::string& output = "fleet/%h") {
    Words arguments{"suite", "-w", "none", "-p", "none", "--runs", "1", "-o", output};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
  }

  /// The command must succeed, with `words` on standard error.
  void check_says(const Words& arguments, const std::string& words) const {
    const CommandResult result = invoke(arguments);
    BOOST_TEST_REQUIRE(result.status == 0, result.err);
    CHECK_CONTAINS(result.err, words);
  }

  void succeed(const Words& arguments) const { check_says(arguments, ""); }

  [[nodiscard]] SmallResult result_in(const std::string& name) const {
    return read_small_result(folder / name / small_result_file_name);
  }

  /// Sorted, and separated by spaces.
  [[nodiscard]] std::string files_in(const std::string& name) const {
    Words files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      if (entry.is_regular_file()) {
        files.push_back(entry.path().lexically_relative(folder / name));
      }
    }
    std::sort(files.begin(), files.end());
    return boost::join(files, " ");
  }
};

}  // namespace cuperturb::testing
