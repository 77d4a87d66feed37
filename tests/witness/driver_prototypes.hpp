// The driver's functions as the Toolkit declares them: the yardstick for the witness's table.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cuperturb::testing {

struct Parameter {
  std::string type;  ///< Ends in '*' for any pointer.
  std::string name;
};

struct Prototype {
  std::string base_name;
  int version = 0;
  std::string suffix;  ///< "_ptsz", "_ptds" or empty.
  std::vector<Parameter> parameters;
};

/// From cudaTypedefs.h, by names such as "cuLaunchKernel_v7000_ptsz".
std::map<std::string, Prototype> read_driver_prototypes();

}  // namespace cuperturb::testing
