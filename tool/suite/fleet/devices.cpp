#include "tool/suite/fleet/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "analysis/read/logs/text.hpp"
#include "analysis/report/wording.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/driver_probe.hpp"

namespace cuperturb {
namespace {

constexpr const char* visible_devices_variable = "CUDA_VISIBLE_DEVICES";

/// Empty if the variable is not set. Its entries are numbers or UUIDs.
std::optional<std::vector<std::string>> visible_entries() {
  const char* const list = std::getenv(visible_devices_variable);
  if (list == nullptr) {
    return std::nullopt;
  }
  std::vector<std::string> entries;
  std::istringstream parts(list);
  // CUDA stops at the first entry that names no device, which is how "-1" hides them.
  for (std::string entry;
       std::getline(parts >> std::ws, entry, ',') && !entry.empty() && !entry.starts_with('-');) {
    entries.emplace_back(trimmed(entry));
  }
  return entries;
}

}  // namespace

ChosenDevice device_numbered(std::size_t ordinal) {
  const std::string number = std::to_string(ordinal);
  const auto entries = visible_entries();
  if (!entries) {
    return {"gpu" + number, number};
  }
  if (entries->empty()) {
    return {"gpu" + number, ""};
  }
  if (ordinal >= entries->size()) {
    throw InputError(fmt::format("there is no device {}: {} lists {}, and --device counts from 0",
                                 ordinal, visible_devices_variable,
                                 counted(entries->size(), "GPU")));
  }
  const std::string& entry = (*entries)[ordinal];
  const bool is_number = entry.find_first_not_of("0123456789") == std::string::npos;
  return {"gpu" + (is_number ? entry : number), entry};
}

std::vector<ChosenDevice> all_devices() {
  // The variable also lists a GPU that the driver has lost.
  const auto entries = visible_entries();
  const std::size_t count = entries ? entries->size() : probe_driver().gpus.size();
  std::vector<ChosenDevice> devices(std::max<std::size_t>(count, 1));
  for (std::size_t ordinal = 0; ordinal < devices.size(); ++ordinal) {
    devices[ordinal] = device_numbered(ordinal);
  }
  return devices;
}

void use_only(const ChosenDevice& device) {
  setenv(visible_devices_variable, device.selector.c_str(), 1);
}

}  // namespace cuperturb
