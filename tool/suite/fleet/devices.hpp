// Which GPUs --device stands for.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cuperturb {

struct ChosenDevice {
  /// "gpu2": by its number in CUDA_VISIBLE_DEVICES, so that a GPU keeps its name from job to job.
  std::string name;
  std::string selector;  ///< The CUDA_VISIBLE_DEVICES that shows it alone; empty if there is none.
};

/// `ordinal` counts the GPUs that this process may see, as CUDA does. Throws InputError if it is
/// past the end of CUDA_VISIBLE_DEVICES.
ChosenDevice device_numbered(std::size_t ordinal);

/// At least one, so that a node without a working GPU has a place to say so.
std::vector<ChosenDevice> all_devices();

/// Hides the other GPUs from everything that starts afterwards.
void use_only(const ChosenDevice& device);

}  // namespace cuperturb
