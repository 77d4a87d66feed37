// User-mode drivers that run from a folder, as NVIDIA's forward-compatible ones do.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

inline constexpr const char* how_to_get_a_driver =
    "Unpack NVIDIA's package cuda-compat-X-Y, or install conda-forge's cuda-compat-impl; neither "
    "needs root.";

/// Starts each on the visible GPUs. Throws InputError for the first that cannot run here.
std::vector<Driver> examine_drivers(const std::vector<std::string>& folders);

/// Those in the places where the packages put them.
std::vector<std::filesystem::path> compatibility_folders();

}  // namespace cuperturb
