// Where cuperturb's own parts are: relative to the program, in a build tree and an install tree.
#pragma once

#include <filesystem>
#include <string>

namespace cuperturb::installation {

std::filesystem::path program();
std::filesystem::path witness();
std::filesystem::path recorder();
std::filesystem::path workload(const std::string& name);
/// The program that holds them all.
std::filesystem::path workloads();
std::filesystem::path recordings();
/// The folder whose sitecustomize.py turns torch.profiler on.
std::filesystem::path torch_hook();

/// These throw InputError, which says how to get the missing part.
void require_witness();
void require_recorder();

}  // namespace cuperturb::installation
