#include "tests/witness/driver_prototypes.hpp"

#include <fstream>
#include <sstream>

namespace cuperturb::testing {
namespace {

std::string text_between(const std::string& line, const std::string& opening) {
  const std::size_t begin = line.find(opening) + opening.size();
  return line.substr(begin, line.find(')', begin) - begin);
}

std::vector<Parameter> parse_parameters(const std::string& list) {
  std::vector<Parameter> parameters;
  std::istringstream declarations(list == "void" ? "" : list);
  for (std::string declaration; std::getline(declarations >> std::ws, declaration, ',');) {
    const std::size_t name = declaration.find_last_of("* ") + 1;
    const std::size_t type_end = declaration.find_last_not_of(' ', name - 1) + 1;
    parameters.push_back({declaration.substr(0, type_end), declaration.substr(name)});
  }
  return parameters;
}

}  // namespace

std::map<std::string, Prototype> read_driver_prototypes() {
  std::map<std::string, Prototype> prototypes;
  std::stringstream header;
  header << std::ifstream(CUDA_TYPEDEFS).rdbuf() << std::ifstream(CUDA_PROFILER_TYPEDEFS).rdbuf();
  for (std::string line; std::getline(header, line);) {
    if (line.find("typedef CUresult") == std::string::npos) {
      continue;
    }
    const std::string name = text_between(line, "PFN_");
    const std::size_t version = name.rfind("_v");
    const std::size_t suffix = name.find('_', version + 1);
    prototypes[name] = {name.substr(0, version), std::stoi(name.substr(version + 2)),
                        suffix == std::string::npos ? "" : name.substr(suffix),
                        parse_parameters(text_between(line, ")("))};
  }
  return prototypes;
}

}  // namespace cuperturb::testing
