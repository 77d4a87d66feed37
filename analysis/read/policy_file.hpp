// A policy file has one rule on each line. Both functions throw InputError, which names the line.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/model/policy.hpp"

namespace cuperturb {

Policy parse_policy(std::string bytes, const std::string& file_name);
Policy read_policy_file(const std::filesystem::path& file);

}  // namespace cuperturb
