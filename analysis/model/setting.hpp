#pragma once

#include <string>

#include "cuperturb/evidence.hpp"

namespace cuperturb {

inline std::string value_in(const Setting& setting, const std::string& name,
                            const char* if_absent = "") {
  const auto entry = setting.find(name);
  return entry == setting.end() ? if_absent : entry->second;
}

}  // namespace cuperturb
