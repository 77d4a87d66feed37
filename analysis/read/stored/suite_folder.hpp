// The layout of a suite result on disk:
//
//   suite.json
//   NN-NAME/  an experiment, for one workload or for several that share a process
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuperturb {

inline constexpr int suite_format_version = 1;
inline constexpr const char* suite_file_name = "suite.json";

struct SuiteEntry {
  std::string folder;
  std::vector<std::string> workloads;
  std::string failure{};  ///< Why its experiment ended early; empty if it did not.
};

struct Suite {
  std::vector<std::string> profilers;
  std::vector<SuiteEntry> entries;  ///< All that were planned.
  double seconds = 0;
};

std::string suite_document(const Suite& suite);

/// Throws InputError.
Suite read_suite(const std::filesystem::path& folder);

}  // namespace cuperturb
